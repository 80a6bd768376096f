module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(c, d)
    real(wp), intent(inout) :: c(4)
    real(wp), intent(in) :: d(4)
    associate (u => d(2:))
      c(1) = 1.0d0
    end associate
  end subroutine kernel
end module generated
