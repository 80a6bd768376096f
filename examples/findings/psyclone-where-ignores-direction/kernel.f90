module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, b, c)
    integer, intent(in) :: n
    real(wp), dimension(n), intent(in) :: b
    real(wp), intent(inout) :: c(n)
    where (1.0d0 >= b)
      c(n:1:-1) = 1.0
    end where
  end subroutine kernel
end module generated
