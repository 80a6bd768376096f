module generated
  implicit none
contains
  subroutine kernel(ia)
    integer :: i
    integer, intent(inout) :: ia(7)
    do i = 1, 6
      if (.true.) return
      ia(1) = 1
    end do
  end subroutine kernel
end module generated
