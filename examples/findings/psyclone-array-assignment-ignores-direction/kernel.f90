module generated
  implicit none
contains
  subroutine kernel(n, ia, ib)
    integer, intent(in) :: n
    integer, intent(inout) :: ia(n)
    integer, intent(in) :: ib(n, n)
    ia(n:1:-1) = ib(1, :)
  end subroutine kernel
end module generated
