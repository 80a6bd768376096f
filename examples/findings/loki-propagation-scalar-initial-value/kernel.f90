module generated
  implicit none
contains
  subroutine sub3()
    integer :: ib(4, 4) = 3
    real(8) :: sx
    sx = ib(1, 1)
  end subroutine sub3
  subroutine kernel(done)
    logical, intent(out) :: done
    call sub3()
    done = .true.
  end subroutine kernel
end module generated
