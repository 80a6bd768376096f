module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(m, a)
    integer, intent(in) :: m
    real(wp), dimension(5, 4), intent(inout) :: a
    integer :: i
    do i = 2, m
      a((i + 1)/2, 1) = 1.0d0
    end do
  end subroutine kernel
end module generated
