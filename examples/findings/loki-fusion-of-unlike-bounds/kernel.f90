module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, e)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: e(n)
    integer :: jl3
    integer :: jk3
    !$loki loop-fusion group(g2)
    do jl3 = 1, m
    end do
    !$loki loop-fusion group(g2)
    do jk3 = 1, 6
      e(jk3) = 1.0d0
    end do
  end subroutine kernel
end module generated
