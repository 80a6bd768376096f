module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(z, res)
    real(wp) :: x
    real(wp), intent(in), optional :: z
    real(wp) :: t
    real(wp), intent(out) :: res
    t = 1.5_wp
    x = 1.0d0
    if (present(z)) then
      t = 1.0d0
    end if
    res = t
  end subroutine sub1
  subroutine kernel(n, b)
    integer, intent(in) :: n
    real(wp), dimension(n), intent(inout) :: b
    call sub1(res=b(1))
  end subroutine kernel
end module generated
