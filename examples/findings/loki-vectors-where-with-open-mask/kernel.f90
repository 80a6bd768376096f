module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, d)
    integer, intent(in) :: n
    real(wp), dimension(n, n), intent(inout) :: d
    where (1.0d0 .gt. d(:, 1:7))
      d = 1.0d0
    end where
  end subroutine kernel
end module generated
