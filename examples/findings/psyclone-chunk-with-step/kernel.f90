module generated
  implicit none
contains
  subroutine kernel(ib)
    integer :: j
    integer :: i
    integer, intent(inout) :: ib(5, 3)
    do j = 1, 4
    end do
    do j = 1, 5
      do i = 1, 5, 3
        ib(i, 3) = 1
      end do
    end do
  end subroutine kernel
end module generated
