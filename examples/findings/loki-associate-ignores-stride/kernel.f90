module generated
  implicit none
contains
  subroutine kernel(ia)
    integer, intent(inout) :: ia(5)
    associate (v => ia(1:5:2))
      v(1) = v(3)
    end associate
  end subroutine kernel
end module generated
