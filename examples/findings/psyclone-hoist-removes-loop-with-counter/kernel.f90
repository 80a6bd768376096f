module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, a, b)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(7)
    real(wp) :: y
    integer :: j
    real(wp), intent(in) :: b(n)
    do j = 1, 2
      y = b(j)
      a(1) = 1.0d0
    end do
  end subroutine kernel
end module generated
