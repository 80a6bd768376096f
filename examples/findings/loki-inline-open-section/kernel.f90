module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(m, ia, z, a, b)
    integer, intent(in) :: m
    integer, intent(inout) :: ia(:)
    real(wp), intent(inout) :: z
    real(wp), intent(in) :: a(m)
    real(wp), intent(inout) :: b(:)
    ia(1) = 1
    z = dot_product(a(:), b)
  end subroutine sub1
  subroutine kernel(n, ia, b, c)
    integer, intent(in) :: n
    integer, intent(inout) :: ia(n)
    real(wp) :: a(n)
    real(wp), intent(inout) :: b(7)
    real(wp), intent(in) :: c(:, :)
    !$loki inline
    call sub1(n - 2, ia, z=a(5), b=b(n - 4:n), a=c(n - 4:, 1))
  end subroutine kernel
end module generated
