module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(n, b)
    integer, intent(in) :: n
    real(wp), dimension(-2:n + 1, n), intent(inout) :: b
    b(1, 1) = 1
  end subroutine sub1
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n + 3, n)
    call sub1(1, a(n + 3, 1))
  end subroutine kernel
end module generated
