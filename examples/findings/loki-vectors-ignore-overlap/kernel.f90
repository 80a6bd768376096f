module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, b)
    integer, intent(in) :: n
    real(wp), intent(inout) :: b(n)
    b = 1.0d0 - b(1)
  end subroutine kernel
end module generated
