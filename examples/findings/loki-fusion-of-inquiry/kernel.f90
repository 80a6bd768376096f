module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n + 1)
    integer :: jl
    !$loki loop-fusion group(g2)
    do jl = lbound(a, 1), 2
    end do
    done = .true.
  end subroutine kernel
end module generated
