module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(part1, n, a)
    real(wp) :: part1(5, 0:4)
    integer, intent(in) :: n
    real(wp), intent(in) :: a(0:n + 1, n)
    part1(n:1:-1, :) = a(4:lbound(part1, 2):-1, :)
  end subroutine kernel
end module generated
