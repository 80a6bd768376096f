! A place for each family of PSyclone's and Loki's transformations, at which it is right.
module families
  implicit none
  integer, parameter :: two = 2
contains
  elemental function twice(x) result(y)
    real(8), intent(in) :: x
    real(8) :: y
    y = x + x
  end function

  subroutine bump(v)
    real(8), intent(inout) :: v(3)
    v(1) = v(2) + 1
  end subroutine

  subroutine for_psyclone(n, a, b, m, s)
    integer, intent(in) :: n
    real(8), intent(inout) :: a(3), b(3), m(3, 3), s(5)
    real(8) :: w(3), t, u
    integer :: i, j
    if (n < 0) return
    call bump(a)
    b = matmul(m, a)
    t = dot_product(a, b)
    s(1) = t
    a(:) = b(:) * two
    t = sum(a)
    s(2) = abs(t) + sign(t, a(1))
    s(3) = max(t, a(2))
    do i = 1, size(a)
      w(i) = a(i) + 1
      b(i) = w(i)
    end do
    s(5) = 0
    do i = 1, 3
      m(i, 1) = b(i)
    end do
    do i = 1, 3
      m(i, 2) = a(i)
    end do
    s(4) = 0
    do i = 1, 2
      u = 4
      j = i + 1
      m(j, 3) = u
    end do
  end subroutine

  subroutine for_loki(a, b, m, c)
    real(8), intent(inout) :: a(3), b(3), m(3, 3), c(0:2)
    real(8) :: unused(3), half, x, y
    integer :: i, j, k
    half(y) = y / 2
    !$loki loop-fusion
    do i = 1, 3
      a(i) = a(i) + 1
    end do
    !$loki loop-fusion
    do i = 1, 3
      b(i) = a(i)
    end do
    do i = 1, 3
      m(i, 1) = b(i)
      !$loki loop-fission
      m(i, 2) = a(i)
    end do
    !$loki loop-interchange
    do j = 1, 3
      do i = 1, 3
        m(i, j) = m(i, j) + j
      end do
    end do
    !$loki loop-unroll
    do i = 0, 2
      c(i) = i
    end do
    !$loki outline
    a(1) = b(2)
    !$loki end outline
    associate (p => a)
      associate (q => b, r => m)
        p(2) = q(1) + r(1, 1)
      end associate
    end associate
    call bump(m(1, 2))
    !$loki inline
    call bump(a)
    x = half(a(1))
    call inside()
    a(3) = twice(x)
    k = two
    b = a * k
    b(:) = b(:) + 1
    if (.false.) a(1) = 0
  contains
    subroutine inside()
      b(3) = 7
    end subroutine
  end subroutine

  subroutine constant(a)
    real(8), intent(inout) :: a(3)
    integer :: k
    k = 2
    a(k) = 1
  end subroutine

  subroutine columns(kidia, kfdia, klon, klev, t)
    integer, intent(in) :: kidia, kfdia, klon, klev
    real(8), intent(inout) :: t(klon, klev)
    real(8) :: above(klon)
    integer :: jl, jk
    do jk = 2, klev
      do jl = kidia, kfdia
        above(jl) = t(jl, jk - 1)
        t(jl, jk) = t(jl, jk) + above(jl)
      end do
    end do
  end subroutine
end module
