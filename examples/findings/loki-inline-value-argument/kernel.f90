module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(a)
    real(wp), intent(inout) :: a(5)
    call sub1(a, a(5))
  contains
    subroutine sub1(a, x)
      real(wp), dimension(:), intent(inout) :: a
      real(wp), value :: x
      a(1) = 1.0d0
      x = 1.0d0
    end subroutine sub1
  end subroutine kernel
end module generated
