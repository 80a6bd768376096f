module generated
  implicit none
contains
  subroutine kernel(done)
    logical, intent(out) :: done
    integer :: i
    integer :: k
    integer :: ib(5)
    !$loki outline
    do i = 1, 2
      do k = 1, 4
      end do
      ib(1) = k
    end do
    !$loki end outline
    done = .true.
  end subroutine kernel
end module generated
