module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, d, res)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: d(n, n)
    real(wp) :: e(m)
    real(wp), intent(out) :: res(m)
    e(:) = d(m::2, 1)
    res = e
  end subroutine kernel
end module generated
