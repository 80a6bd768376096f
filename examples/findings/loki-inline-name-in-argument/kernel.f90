module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine sub1(n, q, r, a)
    integer, intent(in) :: n
    integer, intent(in) :: q
    integer :: p
    integer, intent(inout) :: r
    real(wp), dimension(n), intent(in) :: a
    p = q
    r = a(2)
  end subroutine sub1
  subroutine kernel(n, m, p, ia, d)
    integer, intent(in) :: n
    integer, intent(in) :: m
    integer, intent(inout) :: p
    integer :: q
    integer, dimension(n), intent(in) :: ia
    real(wp), intent(in) :: d(m)
    q = 0
    !$loki inline
    call sub1(m, ia(q + 1), p, d)
  end subroutine kernel
end module generated
