module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(p, a, b)
    integer, intent(inout) :: p
    integer :: i
    real(wp), intent(in) :: a(4)
    real(wp), intent(inout) :: b(:)
    do i = 1, 2
      p = i
      if (a(i) .gt. a(p + 1)) b(4 - i) = b(4) - b(1)
    end do
  end subroutine sub1
  subroutine kernel(p, a)
    integer, intent(inout) :: p
    real(wp), intent(inout) :: a(4)
    call sub1(p, (a), a)
  end subroutine kernel
end module generated
