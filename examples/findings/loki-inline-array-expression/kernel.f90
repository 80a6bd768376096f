module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  pure function fun1(m, b)
    integer, intent(in) :: m
    real(wp) :: fun1
    real(wp), intent(in) :: b(m)
    fun1 = b(1)
  end function fun1
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    a(1) = fun1(1, abs(a))
  end subroutine kernel
end module generated
