module generated
  implicit none
contains
  subroutine kernel(ia2)
    integer :: j
    integer, intent(inout) :: ia2(7)
    !$loki loop-unroll
    do j = 2, 0
    end do
    ia2(1) = j
  end subroutine kernel
end module generated
