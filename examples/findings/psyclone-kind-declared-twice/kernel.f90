module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a, c)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n, n)
    real(wp), dimension(n - 1) :: b
    integer :: i
    real(wp), intent(in) :: c(n)
    real(wp) :: e(n)
    do i = 1, 2
      b(1) = sign(c(1), 1.0d0)
    end do
    do i = 1, 2
      e(1) = 1.0d0
      a(1, 1) = sign(e(1), 1.0d0)
    end do
  end subroutine kernel
end module generated
