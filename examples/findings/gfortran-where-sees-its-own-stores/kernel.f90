module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(glob1, n, la)
    real(wp) :: glob1(4)
    integer, intent(in) :: n
    logical, intent(in) :: la(n, n)
    where (la(1:4, 1))
      glob1 = 1.0d0 + glob1(1)
    end where
  end subroutine kernel
end module generated
