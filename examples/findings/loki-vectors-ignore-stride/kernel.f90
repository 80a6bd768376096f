module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, m, b)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), dimension(m) :: a
    real(wp), intent(inout) :: b(-2:n - 1)
    a = 1.0d0
    b(0:-2:-1) = a
  end subroutine kernel
end module generated
