module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    integer :: p
    integer :: i
    real(wp), intent(inout) :: a(n)
    p = 1
    do i = 1, 4
      p = p + 1
      a(p) = 1.0d0
    end do
  end subroutine kernel
end module generated
