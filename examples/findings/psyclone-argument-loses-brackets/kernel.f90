module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(n, a, b)
    integer, intent(in) :: n
    integer :: i
    real(wp), intent(inout) :: a(n)
    real(wp), intent(in) :: b(n)
    do i = 1, 2
      a(1) = b(1)/2.0_wp
    end do
  end subroutine sub1
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    call sub1(1, a, (a))
  end subroutine kernel
end module generated
