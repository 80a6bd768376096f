module generated
  implicit none
contains
  subroutine kernel(n, ia)
    integer, intent(in) :: n
    integer, intent(inout) :: ia(n)
    !$loki outline
    ia = 1
    !$loki end outline
  end subroutine kernel
end module generated
