module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(x, a)
    real(wp), intent(inout) :: x
    real(wp), intent(inout) :: a(-1:)
    x = maxval(a(:))
  end subroutine sub1
  subroutine kernel(n, a, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    real(wp) :: x
    real(wp), intent(inout) :: a(n + 1)
    call sub1(a=a, x=x)
    done = .true.
  end subroutine kernel
end module generated
