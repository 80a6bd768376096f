module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, la, e)
    integer, intent(in) :: n
    logical, dimension(n - 1), intent(inout) :: la
    real(wp), intent(in) :: e(-1:n - 2, n - 3 + 3)
    call sub1(e(2, :), la(1))
  contains
    subroutine sub1(b, res)
      real(wp), allocatable :: a(:)
      real(wp), intent(in) :: b(n)
      logical, intent(out) :: res
      a = b(:)
      res = .true.
    end subroutine sub1
  end subroutine kernel
end module generated
