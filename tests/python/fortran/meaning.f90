! Each routine whose name starts with `t_` is run on random inputs, and must give the bits that gfortran gives.
module kinds
  use iso_fortran_env, only: real64
  implicit none
  private
  integer :: i
  integer, parameter, public :: wp = real64, sp = selected_real_kind(6)
  real(wp), parameter, public :: third = 1.0/3, table(0:2) = [1.5_wp, 2.5_wp, 4.0_wp]
  integer, parameter, public :: squares(2, 3) = reshape([(i*i, i=1, 6)], [2, 3])
end module

module state
  use kinds, only: dp => wp
  use a_library_that_is_missing, only: load
  implicit none
  private
  public :: scaled, point, column, gain, calls, profile
  type point
    real(dp) :: x = 1.5, y(0:1)
    integer :: n = 2
  end type
  type column
    real(dp), allocatable :: t(:)
    type(point) :: top
    character(len=8) :: name
  end type
  real(dp), protected :: gain = 2
  real(dp), private :: hidden
  real(dp), allocatable :: profile(:)
  integer :: calls
  interface scaled
    module procedure scaled_real, scaled_integer
  end interface
contains
  subroutine set_up(n)
    integer, intent(in) :: n
    allocate (profile(0:n))
    call load(profile)
  end subroutine

  real(dp) function scaled_real(x)
    real(dp), intent(in) :: x
    scaled_real = gain*x + hidden
  end function

  integer function scaled_integer(n)
    integer, intent(in) :: n
    scaled_integer = 3*n
  end function
end module

module meaning
  use kinds
  implicit none
contains
  subroutine t_kinds(x, s, n, y)
    real(wp), intent(in) :: x
    real(sp), intent(in) :: s
    integer, intent(in) :: n
    real(wp), intent(out) :: y(12)
    y(1) = x*0.1 + third
    y(2) = s*0.1 + x
    y(3) = n/2*x + x*n/2
    y(4) = -x**2 + x**7 + x**(-n) + s**3
    y(5) = 2**(-n) + (-1)**(-n) + 2**n + 2**3**2
    y(6) = real(x) + dble(s) + real(n, wp)/3
    y(7) = table(n - 4) + table(0) + squares(2, n - 3) + sum(squares)
    y(8) = epsilon(x) + tiny(s) + huge(n) + kind(s) + digits(x)
    y(9) = nint(-2.5*x/x) + int(-7*x) + floor(-x) + ceiling(x) + aint(5*x) + anint(5*x)
    y(10) = sign(x, -0.0_wp*x) + sign(3, -n) + dim(x, 1.0_wp) + dim(2, n)
    y(11) = mod(-7*x, x + 1) + modulo(-7*x, x + 1) + modulo(7*x, -x - 1) + mod(-n, 3) + modulo(-n, 3) + modulo(n, -3)
    y(12) = max(x, 1.0_wp, x*x) + min(n, 3) + merge(x, -x, n > 2) + abs(1 - x) + sqrt(x)
  end subroutine

  subroutine t_sections(a, b, pick)
    real(wp), intent(inout) :: a(-1:4, 3), b(6)
    integer, intent(inout) :: pick(4)
    a(0:4, :) = a(-1:3, :) + a(0:4, :)
    a(4:-1:-2, 1) = a(-1:3:2, 1)
    a(3:2, :) = a(99:98, :)
    b = b/b(1)
    b(2:5) = b(pick)
    b([6, 1, 3]) = a(2, :)
    a(:1, :) = transpose(a(2:, :)) + spread(b(:3), 1, 3) - reshape(a, [3, 3])
    pick = [lbound(a), ubound(a(0:2, 1)), size(a(4:1:-2, :))]
  end subroutine

  subroutine t_where(a, b, k)
    real(wp), intent(inout) :: a(7), b(7)
    integer, intent(inout) :: k(7)
    k = k - 2
    where (k /= 0) k = 12/k
    where (a > 1)
      a = a(7:1:-1) - sum(b)
      where (k > 0) b = a
    elsewhere (b > a(7:1:-1))
      b = -b
    elsewhere
      a = twice(b)
    end where
  end subroutine

  subroutine t_reductions(a, v, y, k)
    real(wp), intent(in) :: a(3, 4), v(4)
    real(wp), intent(out) :: y(16)
    integer, intent(out) :: k(11)
    y(1:4) = sum(a, 1, a > 1) + maxval(a, dim=1)
    y(5:7) = minval(a, 2, mask=a > 1.2) + product(a, dim=2)
    y(8:10) = [sum(a), maxval(v(3:2)), minval(v, v > 2)]
    y(11:13) = matmul(aint(8*a), aint(8*v))
    y(14:16) = dot_product(aint(4*v), aint(4*a(2, :)))
    k(1:4) = [count(a > 1), maxloc(a), minloc(v, 1)]
    k(5:8) = merge(1, 0, any(a > 1.3, 1) .neqv. all(a > 0.6, 1))
    k(9:11) = minloc(a, 2) + maxloc(v, 1, v > 2)
  end subroutine

  subroutine t_loops(n, x, k)
    integer, intent(in) :: n
    real(wp), intent(in) :: x(6)
    integer, intent(out) :: k(8)
    integer :: i, j, m
    k = 0
    m = n
    do i = 1, m, 2
      m = 0
    end do
    k(1) = i
    do i = n, 1
      k(2) = 99
    end do
    k(2) = k(2) + i
    outer: do i = 6, 1, -1
      do j = 1, 6
        if (x(j) > x(i)) cycle outer
        if (j == i + 1) exit outer
        k(3) = k(3) + j
      end do
      k(4) = k(4) + 1
    end do outer
    k(5) = 10*i + j
    do 10 i = 1, 3
    do 10 j = 1, i
      k(6) = k(6) + j
10  continue
    do while (twice(real(k(7), wp)) < n)
      k(7) = k(7) + 1
      if (k(7) == 1) cycle
      k(8) = k(8) + 1
    end do
    do
      k(8) = k(8) + 7
      if (k(8) > 20) return
    end do
  end subroutine

  subroutine t_cases(k, y)
    integer, intent(in) :: k(6)
    real(wp), intent(out) :: y(6)
    character(len=4) :: mode
    integer :: i
    mode = 'dry run'
    do i = 1, 6
      select case (k(i) + i)
      case default
        y(i) = 0
      case (:2, 9)
        y(i) = 1
        mode = 'wet'
      case (4:6)
        y(i) = 2
      end select
      select case (trim(mode))
      case ('dry')
        y(i) = y(i) + 10
      case ('wet', 'ice')
        y(i) = y(i) + len_trim(mode)
      end select
    end do
    if (y(1) < 0) then
      print *, 'never: ', (y(i), i=1, 6)
      stop 1
    end if
  end subroutine

  subroutine t_association(a, b)
    real(wp), intent(inout) :: a(0:3, 3), b(6)
    integer :: i
    call ramp(5, a(2, 1))
    call ramp(3, a(1, :))
    call ramp(4, a(3:0:-2, 2:3))
    call ramp(1, (b(1:1)))
    call as_matrix(b)
    call shifted(a(1:, 3))
    call shifted(by=b(1), v=b(6:2:-1))
    i = 2
    associate (x => a(i, 2), row => a(i, :), whole => a, twice_b => 2*b)
      i = 3
      b = 0
      x = row(1) + whole(0, 1) + twice_b(i) + lbound(row, 1)
    end associate
    call by_value(b(2), b(3))
  end subroutine

  subroutine ramp(n, v)
    integer, intent(in) :: n
    real(wp) :: v(n)
    real(wp) :: work(n)
    integer :: i
    work = [(v(i)*i, i=1, n)]
    v = work
  end subroutine

  subroutine as_matrix(m)
    real(wp) :: m(2, *)
    m(1, 3) = m(2, 1) - m(2, 2)
  end subroutine

  subroutine shifted(v, by)
    real(wp), intent(inout) :: v(0:)
    real(wp), intent(in), optional :: by
    v(0) = v(ubound(v, 1)) + passed_on(by)
  end subroutine

  real(wp) function passed_on(by)
    real(wp), intent(in), optional :: by
    passed_on = 7
    if (present(by)) passed_on = by
  end function

  subroutine by_value(x, y)
    real(wp), value :: x
    real(wp), intent(out) :: y
    x = x + 1
    y = x
  end subroutine

  elemental real(wp) function twice(x)
    real(wp), intent(in) :: x
    twice = 2*x
  end function

  subroutine t_procedures(x, y)
    real(wp), intent(inout) :: x, y(4)
    real(wp) :: host, p
    integer :: rounded
    rounded(p) = 10*p + x
    host = 3
    p = 100
    y(1) = rounded(y(2)) + p
    call inner(y(2))
    y(3) = next()
    y(3) = y(3) + 10*next()
    y(3:4) = y(3:4) + pair(x)
    call swap(y(1:2), y(3:4))
  contains
    subroutine inner(x)
      real(wp), intent(inout) :: x
      host = host + x
      x = host
    end subroutine
  end subroutine

  integer function next()
    integer :: count = 4, steps(3)
    data steps/2*1, 5/
    count = count + steps(3)
    steps(3) = steps(1)
    next = count
  end function

  function pair(x) result(both)
    real(wp), intent(in) :: x
    real(wp) :: both(0:1)
    both = [x, -x]
  end function

  elemental subroutine swap(a, b)
    real(wp), intent(inout) :: a, b
    real(wp) :: kept
    kept = a
    a = b
    b = kept
  end subroutine

  subroutine t_allocatables(n, x, k)
    integer, intent(in) :: n
    real(wp), intent(inout) :: x(n)
    integer, intent(out) :: k(5)
    real(wp), allocatable :: a(:), b(:)
    k(1) = merge(1, 0, allocated(a))
    allocate (a(-1:n - 2), stat=k(2))
    a = x
    b = a
    k(3) = lbound(b, 1)
    a = [a(0:), b]
    k(4) = 100*lbound(a, 1) + size(a)
    deallocate (b)
    call filled(b, n)
    allocate_again: if (allocated(b)) then
      x = a(2:n + 1) + b
      if (n > 1) exit allocate_again
      x = 0
    end if allocate_again
    k(5) = ubound(b, 1)
  end subroutine

  subroutine filled(b, n)
    real(wp), allocatable, intent(out) :: b(:)
    integer, intent(in) :: n
    allocate (b(3:n + 2), source=0.5_wp)
  end subroutine

  subroutine t_types(c, points, y)
    use state
    type(column), intent(inout) :: c
    type(point), intent(inout) :: points(0:2)
    real(wp), intent(out) :: y(3)
    type(point) :: p, local(2)
    c%t(2:) = c%t(1) + c%top%y(0)
    p%y = 4
    local(2) = p
    local(1) = point(y=c%top%y, x=c%t(2))
    call moved(points(1))
    call all_moved(local)
    y = points%x + points(2:0:-1)%y(1) + local(1)%x*local(2)%n + local(1)%y(1)
    y(:2) = y(:2) + points([2, 0])%x
    points(0) = local(2)
  contains
    subroutine moved(q)
      type(point), intent(inout) :: q
      q%x = q%x + q%y(0)
    end subroutine

    subroutine all_moved(qs)
      type(point), intent(inout) :: qs(5:)
      call moved(qs(6))
      qs(:)%n = qs(:)%n + 1
    end subroutine
  end subroutine

  function t_module_variables(x, message) result(y)
    use state, only: scaled, calls, level => profile
    real(wp), intent(in) :: x
    character(len=*), intent(out) :: message
    real(wp) :: y
    message = ''
    calls = scaled(calls)
    y = scaled(x) + level(0) + size(level)
    write (message, '(f8.3)') y
  end function
end module

subroutine t_external(n, a)
  implicit real*8 (a-h, o-z)
  dimension a(n, 2)
  parameter (half=0.5)
  do i = 1, n
    a(i, 1) = half*outside(a(i, 2), i)
  end do
end

double precision function outside(x, k)
  double precision x
  outside = x + k
end
