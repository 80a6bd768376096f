module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine sub1(x, z, res)
    real(wp), intent(in) :: x
    real(wp) :: y
    real(wp), value :: z
    real(wp), intent(out) :: res
    if (x <= 1.0d0) y = z
    res = y
  end subroutine sub1
  subroutine kernel(x)
    real(wp), intent(inout) :: x
    !$loki outline
    !$loki inline
    call sub1(1.0d0, x*2.0d0, x)
    !$loki end outline
  end subroutine kernel
end module generated
