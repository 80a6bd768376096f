module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(b)
    real(wp), dimension(8), intent(inout) :: b
    select case (5)
    case (2, 4)
    case default
      b(1) = 1.0d0
    end select
  end subroutine kernel
end module generated
