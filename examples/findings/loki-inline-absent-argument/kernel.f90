module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(b, c)
    real(wp), intent(inout) :: b(5, 5)
    real(wp), dimension(5), intent(inout) :: c
    call sub1(b(2, :), t=c(1))
  contains
    subroutine sub1(b, y, t)
      real(wp), dimension(3), intent(inout) :: b
      real(wp), intent(in), optional :: y
      real(wp), intent(inout) :: t
      if (present(y)) then
        b(3) = y
      else
        t = 0.25_wp
      end if
    end subroutine sub1
  end subroutine kernel
end module generated
