module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n + 2)
    call sub1(a)
  contains
    subroutine sub1(a)
      real(wp), intent(inout) :: a(n + 1)
      a(1) = 1.0d0
    end subroutine sub1
  end subroutine kernel
end module generated
