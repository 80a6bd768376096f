module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(x)
    real(wp), intent(inout) :: x
    real(wp), parameter :: cst2 = 1
    x = cos(cst2)
  end subroutine kernel
end module generated
