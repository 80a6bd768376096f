module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, m, a)
    integer, intent(in) :: n
    integer, intent(in) :: m
    real(wp), intent(inout) :: a(m, n)
    where (1.0d0 >= a(1:2, 1:2))
      a(1:2, 1:2) = matmul(a(1:2, 1:2), a(1:2, 1:2))
    end where
  end subroutine kernel
end module generated
