module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, c)
    integer, intent(in) :: n
    real(wp), intent(inout) :: c(n)
    where (c > 1.0d0 .or. 1.0d0 < c(1))
      c = 1.0
    end where
  end subroutine kernel
end module generated
