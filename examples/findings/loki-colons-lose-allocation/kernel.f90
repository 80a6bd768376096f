module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(b, x)
    real(wp), allocatable :: a(:)
    real(wp), intent(in) :: b(-2:4)
    real(wp), intent(inout) :: x
    allocate(a(8))
    a = b
    x = a(2)
  end subroutine kernel
end module generated
