module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
  type :: pts_type
    real(wp) :: part1
  end type pts_type
contains
  subroutine kernel(part2, n, pts)
    real(8) :: part2(4)
    integer, intent(in) :: n
    type(pts_type), intent(inout) :: pts(n)
    pts(1)%part1 = 1
    part2(1) = max(pts(1)%part1, 1.0d0)
  end subroutine kernel
end module generated
