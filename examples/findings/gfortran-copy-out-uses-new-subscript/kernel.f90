module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine sub4(p, res)
    integer, intent(inout) :: p
    real(wp), dimension(7), intent(out) :: res
    p = 1
    res = 1.0d0
  end subroutine sub4
  subroutine kernel(part3, p)
    real(wp) :: part3(7, 7)
    integer, intent(inout) :: p
    call sub4(p, part3(p, :))
  end subroutine kernel
end module generated
