module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(d)
    real(wp) :: x
    integer :: j
    real(wp), intent(inout) :: d(7)
    do j = 1, 2
      x = 1.0d0
      x = 1.0d0
    end do
    d(6) = x
  end subroutine kernel
end module generated
