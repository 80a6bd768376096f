module generated
  implicit none
contains
  subroutine sub2(n, ia, ib)
    integer, intent(in) :: n
    integer, intent(inout) :: ia(n)
    integer, intent(in) :: ib(n)
    ia(1) = ib(1)
  end subroutine sub2
  subroutine kernel(n, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    integer :: ia(n)
    call sub2(5, ia, -ia)
    done = .true.
  end subroutine kernel
end module generated
