module generated
  implicit none
  integer, parameter :: wp = 8
contains
  subroutine kernel(a, la)
    real(wp), intent(inout) :: a(7)
    logical, intent(inout) :: la(:)
    where (la)
      a = 1.0d0
    end where
  end subroutine kernel
end module generated
