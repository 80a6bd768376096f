module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, a, b, c)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    real(wp), intent(in) :: b(n)
    real(wp), intent(inout) :: c(n, n)
    a(1:7) = matmul(b, c)
  end subroutine kernel
end module generated
