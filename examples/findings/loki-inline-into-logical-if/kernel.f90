module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  elemental function fun1()
    logical :: fun1
    fun1 = .true.
  end function fun1
  subroutine kernel(n, m, x)
    integer, intent(in) :: n
    integer, intent(in) :: m
    logical :: lb(m, n)
    real(wp), intent(inout) :: x
    if (.true.) lb = fun1()
    x = 1.0d0
  end subroutine kernel
end module generated
