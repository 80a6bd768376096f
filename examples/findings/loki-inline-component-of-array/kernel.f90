module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
  type :: pts_type
    real(wp) :: part1
  end type pts_type
contains
  pure function fun4(a) result(x)
    real(wp), intent(in) :: a(4)
    real(wp) :: x
    x = a(3)
  end function fun4
  subroutine kernel(n, pts, y)
    integer, intent(in) :: n
    type(pts_type), intent(inout) :: pts(n)
    real(wp), intent(inout) :: y
    y = fun4(a=pts%part1)
  end subroutine kernel
end module generated
