module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  elemental function fun1(flag, x)
    logical, intent(in) :: flag
    logical :: fun1
    real(wp), intent(in) :: x
    fun1 = .true.
  end function fun1
  subroutine kernel(n, la, b, c)
    integer, intent(in) :: n
    logical, intent(inout) :: la(n)
    real(wp), intent(inout) :: b(n)
    real(wp), intent(in) :: c(n)
    where (la)
    elsewhere
      where (fun1(c(1:2) < 1.0d0, dot_product(b, c(1:2)))) b = 1.0d0
    end where
  end subroutine kernel
end module generated
