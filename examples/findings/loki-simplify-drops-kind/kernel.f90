module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, b)
    integer, intent(in) :: n
    real(wp), intent(inout) :: b(n)
    real(wp) :: own2
    own2 = b(1)
    b(1) = own2 + 0.1_wp
  end subroutine kernel
end module generated
