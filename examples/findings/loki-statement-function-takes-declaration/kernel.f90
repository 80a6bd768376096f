module generated
  implicit none
contains
  subroutine kernel(done)
    logical, intent(out) :: done
    integer :: stf1
    integer :: p
    stf1(p) = 1
    p = stf1(1)
    done = .true.
  end subroutine kernel
end module generated
