module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  pure function fun1(n, a) result(result)
    integer, intent(in) :: n
    real(wp), intent(in) :: a(n)
    real(wp) :: result
    result = a(2)
  end function fun1
  subroutine kernel(n, b, order)
    integer, intent(in) :: n
    real(wp), dimension(n), intent(inout) :: b
    integer, dimension(n), intent(in) :: order
    b = fun1(n, b(order))
  end subroutine kernel
end module generated
