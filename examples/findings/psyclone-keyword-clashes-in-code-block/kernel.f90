module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, a, b)
    integer, intent(in) :: n
    real(wp), dimension(n, n), intent(inout) :: a
    real(wp), intent(inout) :: b(n, n)
    if (.true.) then
      associate (u => a(1, :))
        a(1, 1) = sum(u, mask=.true.)
      end associate
    else if (.true.) then
      associate (w => 1.0d0)
        b(1, 1) = maxval(a(1, :), mask=.true.)
      end associate
    end if
  end subroutine kernel
end module generated
