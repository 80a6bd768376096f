module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(a)
    real(wp), dimension(7), intent(inout) :: a
    integer :: j
    !$loki loop-unroll
    do j = 6, 1, -2
      a(j) = 1.0d0
    end do
  end subroutine kernel
end module generated
