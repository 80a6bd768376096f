module generated
  implicit none
  integer, parameter :: wp = selected_real_kind(15)
contains
  subroutine kernel(part2)
    real(wp), dimension(7, 7) :: part2
    part2(1, 6) = 0.75d0 - part2(1, 2)
  end subroutine kernel
end module generated
