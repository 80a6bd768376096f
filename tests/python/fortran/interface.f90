! Each way in which data reaches a routine.
module interface_types
  implicit none
  type inner
    real(8) :: y(0:1)
  end type
  type pair
    type(inner) :: b(2:3)
  end type
  type outer
    real(8) :: s
    logical :: on
    integer, allocatable :: z(:)
    real, pointer :: p(:)
  end type
  real(8), allocatable :: grid(:, :), never(:)
  logical(1) :: flag(2)
  integer :: total = 5
contains
  subroutine set_up(n)
    integer, intent(in) :: n
    allocate(grid(0:n, 2))
  end subroutine

  function kernel(many, one, message, left_out, empty, v) result(r)
    type(pair), intent(inout) :: many(:)
    type(outer), intent(inout) :: one
    character(*), intent(out) :: message
    real, optional, intent(in) :: left_out
    real(8), allocatable, intent(in) :: empty(:)
    integer, value :: v
    integer :: calls = 0
    real(8) :: r(4)
    calls = calls + 1
    message = 'none'
    many(2)%b(3)%y(1) = many(1)%b(2)%y(0) + 100
    one%z(2) = 77
    one%on = .not. one%on
    one%p(2) = real(one%s)
    grid(0, 2) = lbound(grid, 1)
    flag = .not. flag
    total = total + v
    print *, 'noise'
    r = [calls, merge(1, 0, present(left_out)), merge(1, 0, allocated(empty)), merge(1, 0, allocated(never))]
  end function
end module

real function outside(n, a, text, left_out, w)
  integer :: n
  real :: a(n), w(:)
  character(*) :: text
  real, optional :: left_out
  a(n) = 0.1
  if (present(left_out)) a(n) = 0
  outside = w(2) + size(w)
end function
