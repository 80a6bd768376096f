module generated
  implicit none
  type :: st_type
    integer :: part2(0:3)
  end type st_type
contains
  subroutine kernel(st)
    type(st_type), intent(inout) :: st
    st%part2(1) = 1
  end subroutine kernel
end module generated
