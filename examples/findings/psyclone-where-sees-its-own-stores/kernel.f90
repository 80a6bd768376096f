module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, d)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: d(m, n)
    where (d <= 1.0d0)
      d = d(1, 2) + d
    end where
  end subroutine kernel
end module generated
