module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine sub1(ia, a)
    integer, dimension(3), intent(inout) :: ia
    real(wp), intent(in) :: a(2)
    ia(1) = sign(1.0d0, -a(1))
  end subroutine sub1
  subroutine kernel(ia, a)
    integer, intent(inout) :: ia(5, 4)
    real(wp), intent(in) :: a(0 + 3)
    call sub1(ia(1, 1), a)
  end subroutine kernel
end module generated
