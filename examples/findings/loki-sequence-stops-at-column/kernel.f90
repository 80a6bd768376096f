module generated
  implicit none
contains
  subroutine sub1(res)
    logical, intent(out) :: res(7)
    res = .true.
  end subroutine sub1
  subroutine kernel(la)
    logical, intent(inout) :: la(7, 4)
    call sub1(la(7, 2))
  end subroutine kernel
end module generated
