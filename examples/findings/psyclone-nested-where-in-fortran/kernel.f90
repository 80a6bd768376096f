module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, res)
    integer, intent(in) :: n
    real(wp) :: a(n)
    logical :: la(n)
    real(wp), dimension(n), intent(out) :: res
    a = 2.0_wp
    la = .true.
    where (la(1:2))
      where (a >= 1.0d0)
        a = 1.0d0 + a
      end where
    end where
    res = a
  end subroutine kernel
end module generated
