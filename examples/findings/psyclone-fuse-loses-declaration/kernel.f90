module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, a, c)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    integer :: i
    real(wp), intent(inout) :: c(n, n)
    do i = 1, n
    end do
    do i = 1, n
      where (1.0d0 < c)
      end where
      a(1) = 1.0d0
    end do
  end subroutine kernel
end module generated
