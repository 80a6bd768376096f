module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(glob1)
    real(wp) :: glob1(4, 4)
    associate (u => glob1(1, lbound(glob1, 1)))
      u = 1.0d0
    end associate
  end subroutine kernel
end module generated
