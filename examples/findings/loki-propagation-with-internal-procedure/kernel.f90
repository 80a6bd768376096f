module generated
  implicit none
contains
  subroutine kernel(done)
    logical, intent(out) :: done
    call sub1()
    done = .true.
  contains
    subroutine sub1()
    end subroutine sub1
  end subroutine kernel
end module generated
