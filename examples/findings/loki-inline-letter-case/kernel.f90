module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine sub1(a)
    real(wp), intent(inout) :: a(:)
    A = 1.0d0
  end subroutine sub1
  subroutine sub2(a)
    real(wp), intent(inout) :: a(:, :)
    A(2, 1) = 1.0d0
  end subroutine sub2
  subroutine kernel(n, m, a)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), dimension(7), intent(inout) :: a
    real(wp) :: c(m, n)
    call sub1(a)
    !$loki inline
    call sub2(c)
  end subroutine kernel
end module generated
