module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(ib, res)
    integer, intent(in) :: ib(3, 4)
    real(wp), dimension(4, 3), intent(out) :: res
    call sub1(sum(ib(:, 3)))
    res = 1.0d0
  contains
    subroutine sub1(p)
      integer, value :: p
      p = 1
    end subroutine sub1
  end subroutine kernel
end module generated
