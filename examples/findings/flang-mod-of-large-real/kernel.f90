module generated
  implicit none
contains
  subroutine kernel(out0, in1, in2)
    real(8), dimension(1), intent(inout) :: out0
    real(8), dimension(1), intent(in) :: in1
    real(8), dimension(1), intent(in) :: in2
    out0 = mod(in1, in2)
  end subroutine kernel
end module generated
