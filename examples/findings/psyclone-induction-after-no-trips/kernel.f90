module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(x)
    real(wp), intent(inout) :: x
    integer :: i
    do i = 2, 1
      x = 1.0d0
    end do
  end subroutine kernel
end module generated
