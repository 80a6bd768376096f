module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, ia, b)
    integer, intent(in) :: n
    integer, intent(inout) :: ia(n)
    real(wp), intent(in) :: b(-2:n + 1, n - 1)
    ia(ubound(b) - 1) = 1
  end subroutine kernel
end module generated
