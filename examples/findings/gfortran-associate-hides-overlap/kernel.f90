module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    associate (u => a(n - 2:))
      u(1:2) = a(1:2)
    end associate
  end subroutine kernel
end module generated
