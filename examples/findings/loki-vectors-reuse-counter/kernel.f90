module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, c)
    integer, intent(in) :: n
    integer, intent(in) :: m
    integer :: j
    real(wp), intent(inout) :: c(n, m)
    do j = 1, m
      c(1, :) = 1.0
    end do
  end subroutine kernel
end module generated
