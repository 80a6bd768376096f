module generated
  implicit none
contains
  subroutine kernel(p)
    integer :: i
    integer, intent(inout) :: p
    do i = 1, 2
    end do
    p = i
  end subroutine kernel
end module generated
