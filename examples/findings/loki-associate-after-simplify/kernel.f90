module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, b)
    integer, intent(in) :: n
    real(wp), intent(inout) :: b(n)
    associate (u => 1.0d0)
      b = floor(1.0d0)
    end associate
  end subroutine kernel
end module generated
