module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(la, b, lb)
    logical, intent(inout) :: la(7)
    real(wp), dimension(7), intent(inout) :: b
    logical, intent(in) :: lb(7)
    where (la)
    elsewhere (lb)
      b = 1.0d0
    end where
  end subroutine kernel
end module generated
