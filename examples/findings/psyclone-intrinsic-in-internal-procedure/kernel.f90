module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(glob2)
    real(wp) :: glob2
    call sub1()
  contains
    subroutine sub1()
      glob2 = real(1.0, kind=wp)
    end subroutine sub1
  end subroutine kernel
end module generated
