module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine sub1(flag, y)
    logical, intent(in) :: flag
    real(wp), intent(inout) :: y
    y = 1.0d0
  end subroutine sub1
  elemental function fun5(flag) result(ok)
    logical, intent(in) :: flag
    logical :: ok
  end function fun5
  subroutine kernel(x)
    real(wp), intent(inout) :: x
    !$loki inline
    call sub1(flag=fun5(flag=.true.), y=x)
  end subroutine kernel
end module generated
