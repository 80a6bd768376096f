module generated
  implicit none
contains
  subroutine kernel(ia)
    integer :: i
    integer, intent(inout) :: ia(6, 6)
    !$loki loop-unroll
    loop1: do i = 1, 6
      if (.true.) cycle loop1
      ia(1, 1) = 1
    end do loop1
  end subroutine kernel
end module generated
