module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(n, a)
    integer, intent(in) :: n
    real(wp), intent(inout) :: a(0:n + 1)
    a(:n - 1) = 1.0d0
  end subroutine sub1
  subroutine kernel(part2)
    real(wp), dimension(9) :: part2
    call sub1(1, part2(1:9))
  end subroutine kernel
end module generated
