module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine sub1(n, y, ia)
    integer, intent(in) :: n
    real(wp) :: x
    real(wp), intent(inout) :: y
    integer, dimension(n), intent(in) :: ia
    y = 1.0d0
    x = ia(1)
  end subroutine sub1
  subroutine kernel(n, x, ia, order)
    integer, intent(in) :: n
    real(wp), intent(inout) :: x
    integer, intent(in) :: ia(n, n)
    integer, intent(in) :: order(n)
    call sub1(5, x, ia(order, 2))
  end subroutine kernel
end module generated
