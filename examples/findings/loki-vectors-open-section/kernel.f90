module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, m, d, a2)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: d(m, n)
    real(wp), intent(in) :: a2(m, n)
    d(1, :2) = a2(1:2, 1)
  end subroutine kernel
end module generated
