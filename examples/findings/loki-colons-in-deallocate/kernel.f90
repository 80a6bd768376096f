module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(res)
    real(wp), allocatable :: a(:)
    real(wp), intent(out) :: res(6)
    allocate(a(6))
    a = 0.75d0
    res = 1.0d0
    deallocate(a)
  end subroutine kernel
end module generated
