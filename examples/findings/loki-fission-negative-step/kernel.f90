module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, c)
    integer, intent(in) :: n
    real(wp), intent(inout) :: c(5)
    real(wp) :: own
    integer :: jl2
    do jl2 = n, 1, -1
      own = 1.0d0
      !$loki loop-fission
      c(jl2) = own
    end do
  end subroutine kernel
end module generated
