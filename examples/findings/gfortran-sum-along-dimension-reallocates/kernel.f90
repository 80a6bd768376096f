module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(m, d, done)
    logical, intent(out) :: done
    integer, intent(in) :: m
    real(wp), allocatable :: c(:)
    real(wp), dimension(5, 7), intent(in) :: d
    c = sum(d(:, ::m - 2), dim=1)
    c = d(3, :)
    done = .true.
  end subroutine kernel
end module generated
