module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, p, a2)
    integer, intent(in) :: n
    integer, intent(inout) :: p
    real(wp), intent(inout) :: a2(n)
    where (1.0d0 < a2(1:2))
    end where
    p = 1
  end subroutine kernel
end module generated
