module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, b, c)
    integer, intent(in) :: n
    real(wp), intent(in) :: b(n)
    real(wp), intent(inout) :: c(n, n)
    associate (u => b*2.0d0)
    end associate
    c = 1.0d0
  end subroutine kernel
end module generated
