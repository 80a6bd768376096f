module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(part2, m)
    real(wp) :: part2(5)
    integer, intent(in) :: m
    where (part2(1:2) < 2.0_wp)
      part2(:2) = part2(::m - 1)
    end where
  end subroutine kernel
end module generated
