module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, d, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), allocatable :: c(:)
    real(wp), intent(inout) :: d(m, n)
    c = d(1, :)
    done = .true.
  end subroutine kernel
end module generated
