module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(c)
    real(wp) :: a(5)
    real(wp), intent(inout) :: c(5)
    a = 0.5_wp
    call sub2(c)
  contains
    subroutine sub2(b)
      real(wp), intent(inout) :: b(:)
      b(5) = a(5) - a(2)
    end subroutine sub2
  end subroutine kernel
end module generated
