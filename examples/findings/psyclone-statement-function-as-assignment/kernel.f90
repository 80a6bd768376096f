module generated
  implicit none
contains
  subroutine kernel(n, ia)
    integer, intent(in) :: n
    integer, dimension(n), intent(inout) :: ia
    integer :: p
    integer :: q
    integer :: stf1
    stf1(p, q) = abs(1)
    ia(1) = stf1(2, 1)
  end subroutine kernel
end module generated
