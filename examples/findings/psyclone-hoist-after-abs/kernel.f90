module generated
  implicit none
contains
  subroutine kernel(n, m, ia)
    integer, intent(in) :: n
    integer, intent(in) :: m
    integer, dimension(n, m), intent(inout) :: ia
    ia(:, 1) = abs(1)
    ia(1, 1) = sign(5, 1)
  end subroutine kernel
end module generated
