module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(n, a)
    integer, intent(in) :: n
    real(wp), dimension(n), intent(inout) :: a
    a(1) = a(1)/4.0d0
  end subroutine kernel
end module generated
