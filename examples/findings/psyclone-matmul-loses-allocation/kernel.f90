module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(b, done)
    logical, intent(out) :: done
    real(wp), allocatable :: a(:)
    real(wp), intent(inout) :: b(6, 6)
    a = matmul(b, b(4, :))
    done = .true.
  end subroutine kernel
end module generated
