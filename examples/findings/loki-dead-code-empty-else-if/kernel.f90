module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(n, n + 1)
    if (n < 7) then
      a(1, 1) = 1.0d0
    else if (.true.) then
    end if
  end subroutine kernel
end module generated
