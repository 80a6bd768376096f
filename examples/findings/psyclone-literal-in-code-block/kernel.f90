module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(la)
    logical, intent(inout) :: la(7)
    real(wp), parameter :: cst = 0.25_wp
    associate (u => .true.)
      la = 1.0d0 >= cst
    end associate
  end subroutine kernel
end module generated
