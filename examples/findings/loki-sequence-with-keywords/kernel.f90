module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine sub1(n, res)
    integer, intent(in) :: n
    real(wp), intent(out) :: res(6, 6)
  end subroutine sub1
  subroutine kernel(part3)
    real(wp), dimension(7, 7) :: part3
    call sub1(res=part3(5, 1), n=6)
  end subroutine kernel
end module generated
