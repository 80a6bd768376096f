module generated
  implicit none
contains
  elemental function fun2()
    logical :: fun2
    fun2 = .true.
  end function fun2
  subroutine sub1()
    integer :: q
    if (fun2()) q = 1.0d0
  end subroutine sub1
  subroutine kernel(done)
    logical, intent(out) :: done
    call sub1()
    done = .true.
  end subroutine kernel
end module generated
