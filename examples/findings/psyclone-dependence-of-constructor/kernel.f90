module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n)
    where (a .gt. 1.0d0) a([2, 3, 1]) = 1.0d0
  end subroutine kernel
end module generated
