module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(a2, done)
    logical, intent(out) :: done
    real(wp), intent(in) :: a2(0:8, 3)
    integer :: p2
    p2 = count(a2(:, :) <= 1.0d0)
    done = .true.
  end subroutine kernel
end module generated
