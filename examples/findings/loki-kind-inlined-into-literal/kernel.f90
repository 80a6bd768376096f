module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(t)
    real(wp), intent(inout) :: t
    t = 4.0_wp
  end subroutine kernel
end module generated
