module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, a, order)
    integer, intent(in) :: n
    real(wp), dimension(n, n), intent(inout) :: a
    integer, dimension(n), intent(in) :: order
    a = a(order, :)
  end subroutine kernel
end module generated
