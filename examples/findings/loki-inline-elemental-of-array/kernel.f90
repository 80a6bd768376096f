module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  elemental function fun1(x) result(y)
    real(wp), intent(in) :: x
    real(wp) :: y
    y = x
  end function fun1
  subroutine kernel(n, a, b)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n, n)
    real(wp), intent(in) :: b(n, n)
    a(1, :) = fun1(sum(b, 2))
  end subroutine kernel
end module generated
