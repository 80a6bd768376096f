module generated
  implicit none
  integer, parameter :: wp = kind(1.0d0)
contains
  pure function fun1()
    real(wp) :: fun1
    fun1 = 1.0d0
  end function fun1
  subroutine kernel(done)
    logical, intent(out) :: done
    real(wp) :: x
    if (.true.) then
      x = fun1()
    else if (.true.) then
      associate (u => fun1())
      end associate
    end if
    done = .true.
  end subroutine kernel
end module generated
