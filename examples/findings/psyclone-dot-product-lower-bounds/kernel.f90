module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, a, c, e)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: a(0:m)
    real(wp), intent(inout) :: c(n + 1)
    real(wp), dimension(n), intent(in) :: e
    c(1) = dot_product(a, e)
  end subroutine kernel
end module generated
