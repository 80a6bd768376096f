module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  subroutine kernel(n, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    integer :: i
    real(wp) :: b(n + 1)
    real(wp), dimension(n) :: c
    do i = 1, n - 7
      c(1) = b(i)
    end do
    do i = 1, n - 7
      b(1) = maxval(b(1:2))
    end do
    done = .true.
  end subroutine kernel
end module generated
