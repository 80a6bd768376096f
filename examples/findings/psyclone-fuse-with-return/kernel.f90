module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(a)
    integer :: i
    real(wp), intent(inout) :: a(7)
    do i = 1, 7
      a(i) = 2.0d0
    end do
    do i = 1, 7
      return
    end do
  end subroutine kernel
end module generated
