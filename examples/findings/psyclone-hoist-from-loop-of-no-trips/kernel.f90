module generated
  implicit none
contains
  subroutine kernel(n, ia)
    integer, intent(in) :: n
    integer :: j
    integer, intent(inout) :: ia(n)
    do j = n, 1
      ia(1) = 1
    end do
  end subroutine kernel
end module generated
