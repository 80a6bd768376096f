module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  elemental function fun1() result(y)
    real(wp) :: y
    y = 1
  end function fun1
  subroutine sub2(n)
    integer, intent(in) :: n
    integer, dimension(n, n) :: ia
    ia = 2
  end subroutine sub2
  subroutine kernel(n, done)
    logical, intent(out) :: done
    integer, intent(in) :: n
    real(wp) :: x
    x = fun1()
    call sub2(n)
    done = .true.
  end subroutine kernel
end module generated
