// Each string is a part of the sweep, and starts with the bits of its integer and float literals. In it:
//
//   = FAMILY TYPE   starts a probe, whose output `$r` is a float64 or an int64. `$v` is a vector of three float64
//   <<a|b>>         makes a probe of each
//   ^ % ~ ( >       start a line of the module, an external, an entry of `dtypes`, a parameter, a line of the head
//
// Other lines are the body, which is put in a PARALLEL block unless it has a computation. Inputs lie between 1 and 3.

// Literals and constants.
R"(<<64 64|32 32>>
= literal float
$r = f * <<0.1|1.|.7|1E-3|1_000.1|1e22|16777217|0x10|True|-0.1|+0.1|(1 / 3)|(1.0 / 3.0)|(0.1 + 0.2)|(2 ** 3)|(2.0 ** -1)>>
= lone_literal float
$r = <<0.1|-0.0|1e-7|1e-45|3.4028234e38|123456789.125|16777217|1e999|-1e999|sqrt(2)|sqrt(2.0)|float32(0.1)|float64(0.1)>>
= integer_literal int
$r = <<2147483647|-2147483647|m + 16777217|n * 2147483647|max(n, 2)|min(m, 2)|int64(2147483647) + 1|int(2.9)|n + True>>
= constant float
^ C# = <<0.1|3|np.float32(0.1)|np.float64(0.1)|np.int32(3)|np.int64(16777217)|np.int8(3)|np.bool_(True)|np.pi|1 / 3>>
$r = f * C#
= negative_constant float
^ C# = <<-0.5|-2>>
$r = <<x - C#|-C# * x|C# ** 2 * x|x ** C#>>
= special_constant float
^ C# = <<float("inf")|-np.inf|np.nan|-0.0|np.float32("inf")|np.float32("nan")|np.float32(1e-45)|np.float64(5e-324)>>
$r = x * C#
= dotted_constant float
^ class Physics#:
^     g = <<0.1|np.float32(0.1)|np.float64(0.1)>>
$r = f * Physics#.g
= module_constant float
$r = f * <<np.pi|math.e>>
= external float
% "E#": <<0.1|-3|True|np.float32(0.1)|np.float64(0.1)|np.int16(3)|float("inf")>>
> from __externals__ import E#
$r = f * E#
= external_object float
^ class Settings#:
^     g = <<0.1|np.float32(0.1)>>
% "E#": Settings#
> from __externals__ import E#
$r = f * E#.g
)",

// Literals that need 64 bits.
R"(64 64
= wide_literal int
$r = <<2147483648|-2147483648|9007199254740993|9223372036854775807|-9223372036854775807|m * 4294967296|m + 2147483647|2147483647 + 1|65536 * 65536>>
= wide_constant int
^ C# = <<-9223372036854775807 - 1|np.int64(9007199254740993)|np.int32(-2147483648)|np.int8(-128)|np.int16(-32768)>>
$r = C# + m
= wide_float float
$r = <<5e-324|1.7976931348623157e308|0.30000000000000004|1e39 * f|9007199254740993 * x|9007199254740993.0>>
= special_comparison float
^ C# = <<np.inf|np.nan>>
$r = x if x < C# else y
)",

// Temporaries and casts.
R"(<<64 64|32 32|64 32|32 64>>
= typed_temporary float
t#: <<float32|float64|int32|int64|int|float|bool|np.float32|np.float64|np.int8|np.int16|np.int32|np.int64|np.bool_>> = x * 3
$r = t#
= typed_temporary_of_integer int
t#: <<int|int64|np.int64>> = n * 2147483647
$r = t#
= first_assignment float
t# = <<0|0.0|f|m|x > y|f * 2|f * 2.0|sqrt(f)|float32(x)|f ** 2|f ** m|f if x > y else 1.0>>
t# = x
$r = t#
= first_assignment_in_branch float
if x > y:
    t# = <<f|1>>
else:
    t# = x
$r = t#
= cast_by_precision float
$r = <<float(x)|float(n) / 3|int(x) * f|int(n * 2147483647)|float(f) * f|float64(f) * g|float32(x) * y>>
)",

// Temporaries that are declared as fields.
R"(<<64 64|32 32>>
= flat_temporary float
with computation(FORWARD), interval(0, 1):
    t#: Field[IJ, <<np.float32|np.float64|np.int32|float32|float|int>>] = x * 3
with computation(PARALLEL), interval(...):
    $r = t#
= filled_temporary float
> t#: Field[IJK, (<<np.float32|np.float64|np.int64>>, (2,))] = <<1|0.1>>
t#[0, 0, 0][0] = x * 3
$r = t#[0, 0, 0][0] + t#[0, 0, 0][1]
)",

// Brackets, operators and assignments.
R"(64 64
= brackets float
$r = <<-x ** 2|(-x) ** 2|x - (y - s)|x / (y * s)|x / (y / s)|(x ** y) ** s|x ** y ** 0.5|x ** -y|-(x + y)|- -x|x - -y|x * -y|(x + y) % s|x % (y * s)|x * (y % s)|mod(x, y)|-(x % y)>>
= logic float
$r = x if <<x > 2 and y > 2 and f > 2|x > 2 or y > 2 or f > 2|x > 2 or y > 2 and f > 2|(x > 2 or y > 2) and f > 2|not (x > 2 or y > 2)|not not x > 2|(x > 2) == (y > 2)|(x > 2) != (y > 2)|True|s > 2 and x > 2|not s > 2|not True or x > 2>> else y
= bool_as_number float
$r = <<(x > 2) * y|(x > 2) + n|1 - (x > 2)|float64(x > 2) + float64(y > 2)|(x > 2) / y>>
= nested_conditional float
$r = <<x if x > 2 else y if y > 2 else s|1 if x > 2 else 0.5|(f if s > 2 else n)|(1 if s > 2 else 2)>>
= integer_quotient float
$r = <<n / m|n / 2|1 / 3 * x|n / m / 7|int(n / 2)|x ** (1 / 3)|sqrt(n) * x|float64(n) / m|n / 2 + x>>
= update float
t# = <<x|f>>
t# <<+=|-=|*=|/=|**=|%=>> y + s
$r = t#
= tuple_assignment float
a#, b# = x, y
a#, b# = <<b#, a#|a# + b#, a# * b#>>
$r = a# - 2 * b#
= branches float
t# = x
if <<s > 2|x > 2>>:
    t# = y
elif <<s > 1|t# > 1.5>>:
    t# = f
else:
    t# = g
$r = t#
= docstring float
"""What follows."""
$r = x
)",

// Indices.
R"(64 64
= offsets float
$r = <<x[+1, 0, -0]|x[I + 1]|x[J - 1]|x[K + 1]|x[I - 1, K + 1]|x[I, J + 1, K]|x[K + 2 - 1]|x[K - (2 - 1)]|x[K - 1 - 1]|x[0, 0, 2 - 1]|x[0, 0, -(1)]|x[0, 0, --1]|flat[1, -1]|flat[J + 1]|flat[I - 1, J]|column[1]|column[K - 1]>>
= constant_offset float
^ C# = <<1|-1>>
$r = <<x[C#, 0, 0]|x[0, -C#, 0]|x[0, 0, C#]|x[0, 0, -C#]|x[K + C#]|x[K - C#]|x[I - C#]|x[0, 0, C# - 1]>>
= external_offset float
% "E#": -1
> from __externals__ import E#
$r = <<x[E#, 0, 0]|x[0, 0, E#]|x[K - E#]>>
= scalar_offset float
( d#: <<np.int64|np.int32|np.int8>>
$r = x[0, 0, <<d# - 2|2 - d#>>]
= target float
with computation(PARALLEL), interval(...):
    $r<<[0, 0, 0]|[0, 0, -0]>> = x
= data_index float
^ C# = 1
$r = <<u.A[2]|u[0, 0, 0][C#]|u[1, 0, -1][C# + 1]|square.A[1, 2]|square[0, 1, 0][2, C#]|u[K + 1][2]|u.A[m - 1]|square.A[n - 1, m - 1]>>
= table float
( t#: GlobalTable[(<<np.float64|np.float32>>, (3, 4))]
$r = t#.A[<<2, 3|m - 1, n>>]
= narrow_index float
( t#: GlobalTable[(np.float64, (4,))]
( d#: Field[<<np.int8|np.int16|np.int32>>]
$r = t#.A[d#]
= absolute_level float
$r = <<x.at(K=1)|x.at(K=n)|x.at(K=n + 1)|column.at(K=2)|u.at(K=1, ddim=[2])|square.at(K=m, ddim=[1, 2])>>
)",

// Vectors and matrices.
R"(64 64
= vector float
$v = <<u|u + w|u - w|u * w|u / w|2 * u + w|u / 2|2 / u|2 - u|u - s|s * u|x * u|u * x[1, 0, 0]|u ** 2|u - (w - u)|u[1, 0, 0] + w[0, 0, -1]|x|0.5|s>>
= vector_update float
$v <<+=|-=|*=>> <<u|x>>
= matrix_product float
$v = <<square @ u|square.T @ u|square @ (u + w)|square @ u + w|2 * (square @ u)|square[1, 0, 0] @ u[0, 1, 0]|square @ (square @ u)>>
= oblong_product float
( a#: Field[IJK, (np.float64, (3, 2))]
( b#: Field[IJK, (<<np.float64|np.float32|np.int32>>, (2,))]
$v = a# @ b#
= oblong_transpose float
( a#: Field[IJK, (np.float64, (<<2|4>>, 3))]
( b#: Field[IJK, (np.float64, (<<2|4>>,))]
$v = a#.T @ b#
= matrix_copy float
> t#: Field[IJK, (np.float64, (3, 3))] = 0
t# = <<square|square.T>>
$v = t# @ u
= vector_of_column float
( a#: Field[<<K|IJ>>, (np.float64, (3,))]
$v = a# + u
)",

// Functions.
R"(<<64 64|32 32>>
= function_arguments float
^ @gtscript.function
^ def mix#(a, b=0.1, c=2):
^     return a - b * c
$r = <<mix#(f)|mix#(f, g)|mix#(f, c=y)|mix#(c=x, b=y, a=f)|mix#(f, -1, 0.3)|mix#(mix#(x, y), mix#(y))|mix#(x) - mix#(y)|mix#(s, s)|mix#(flat, column)>>
= keyword_only float
^ @gtscript.function
^ def mix#(a, <<b=0.5, *, c=3.0|*, b=0.5, c=3.0|b=0.5, *, c>>):
^     return a - b * c
$r = mix#(x, c=y)
= function_default float
^ C# = <<np.float32(0.1)|np.float64(0.1)|-2|True>>
^ @gtscript.function
^ def scale#(a, b=C#):
^     return a * b
$r = scale#(f)
= function_constant float
^ C# = <<0.1|np.float32(0.1)|np.float64(0.1)>>
^ @gtscript.function
^ def scale#(a):
^     return a * C#
$r = scale#(f)
= constant_named_as_local float
^ t# = 0.25
^ @gtscript.function
^ def scale#(a):
^     t# = a * 3.0
^     return t#
$r = scale#(x) + t#
= local_named_as_constant float
^ t# = 0.25
^ @gtscript.function
^ def scale#(a):
^     return a * t#
t# = y
$r = scale#(x) + t#
= constant_redefined float
^ C# = 0.25
^ @gtscript.function
^ def scale#(a):
^     return a * C#
^ C# = 4.0
$r = scale#(x) + C#
= function_offsets float
^ @gtscript.function
^ def step#(a):
^     return a[<<1, 0, 0|I + 1|0, -1, 0>>] - a
$r = step#(<<x|x[0, 1, 0]|x * y|step#(x)>>)
= function_swaps_names float
^ @gtscript.function
^ def less#(x, y):
^     return x - 2.0 * y
$r = less#(<<y, x|y=x, x=y|x, x>>)
= function_assigns_parameter float
^ @gtscript.function
^ def bump#(a):
^     a = a + 0.5
^     return a
t# = <<x|m>>
$r = bump#(t#) + t#
= function_updates_parameter float
^ @gtscript.function
^ def bump#(a):
^     a += 0.5
^     return a
t# = x
b# = bump#(t#)
$r = b# * t#
= function_region float
^ @gtscript.function
^ def edged#(a):
^     t = a
^     with horizontal(region[I[0], :], region[:, J[-1]]):
^         t = t + 1.0
^     return t
$r = edged#(x)
= function_typed_local float
^ @gtscript.function
^ def narrow#(a):
^     t: <<float32|int32|float|int>> = a * 3
^     return t
$r = narrow#(x)
= function_cast float
^ @gtscript.function
^ def narrow#(a<<|: np.float32>>):
^     return <<float(a)|int(a) * 0.1>>
$r = narrow#(x)
= function_tuple float
^ @gtscript.function
^ def both#(a, b):
^     return a + b, a - b
a#, b# = both#(<<x, y|f, 1>>)
$r = a# / (b# + 5)
= function_in_conditional float
^ @gtscript.function
^ def half#(a):
^     return a * 0.5
$r = <<half#(x) if x > 2 else half#(y)|-half#(x)|max(half#(x), half#(y))|half#(x) ** 2>>
= function_in_loop float
^ @gtscript.function
^ def half#(a):
^     return a * 0.5
t# = x
while t# > 0.6:
    t# = half#(t#)
$r = t#
= function_of_vector float
^ @gtscript.function
^ def last#(a):
^     return a[<<0, 0, 0|1, 0, -1>>][2]
$r = last#(u)
= function_level float
^ @gtscript.function
^ def above#(a, d):
^     return a[0, 0, d]
$r = above#(x, <<1|m - 2>>)
= external_function float
^ @gtscript.function
^ def twice#(a):
^     from __externals__ import F#
^     return a * F#
% "E#": twice#
% "F#": 0.1
> from __externals__ import E#
$r = E#(f)
)",

// What is settled while the stencil is built, and signatures.
R"(64 64
= inlined float
% "E#": <<0|2>>
> from __externals__ import E#
if __INLINED(<<E#|not E#|0 < E# < 3|1 < E# < 2|E# == 2 and True|E# > 0 and E# > 1 and E# > 2|E# % 2 == 0|E# - 2|E# / 4 > 0.25|E# == None>>):
    $r = x
else:
    $r = y
= inlined_with_elif float
^ C# = <<True|False>>
if <<__INLINED(C#)|x > 2>>:
    $r = x
elif <<y > 2|__INLINED(not C#)>>:
    $r = y
else:
    $r = s
= inlined_computation float
^ C# = <<True|False>>
with computation(PARALLEL), interval(...):
    $r = y
if __INLINED(C#):
    with computation(BACKWARD), interval(0, -1):
        $r = x + $r[0, 0, 1]
= import_in_block float
% "E#": 0.1
from __externals__ import E#
$r = x * E#
= import_of_keywords float
> from __gtscript__ import PARALLEL, computation, interval
$r = x
= constant_condition float
^ C# = <<True|False|np.bool_(False)>>
if C#:
    $r = x
else:
    $r = y
= compile_assert float
^ C# = 2
compile_assert(C# > 1)
$r = x
= enumeration int
^ @gtscript.enum
^ class Kind#(IntEnum):
^     A = 2
^     B = -3
$r = n * Kind#.<<A|B>>
= scalar_parameter float
( p#: <<float|int|bool|np.float32|np.int8|np.int32|np.bool_>>
$r = f * p#
= field_parameter float
( p#: <<Field[float]|Field[int]|Field[bool]|Field[gtscript.float32]|Field[IK, np.float32]|Field[JK, np.int16]|Field[(I, J), float]|Field[[J], float]|Field[I, float]|"Field[np.float32]">>
$r = f * p#
= named_type float
~ "T#": <<np.float32|np.int32>>
( p#: <<Field["T#"]|"T#">>
$r = f * p#
= type_alias float
^ Alias# = Field[(np.float32, (2,))]
( p#: Alias#
$r = f * p#[0, 0, 0][1]
)",

// Intervals and regions.
R"(64 64
= with_items float
with <<interval(1, -1), computation(PARALLEL)|computation(order=FORWARD), interval(start=1, end=None)|computation(BACKWARD), interval(end=-1, start=2)|computation(PARALLEL), interval(2)|computation(PARALLEL), interval(-3)|computation(PARALLEL), interval(-3, -1)|computation(PARALLEL), interval(1 + 1, -2 + 1)|computation(PARALLEL), interval(3 - 1 - 1, 4)|computation(PARALLEL), interval(-0, +2)>>:
    $r = x
= interval_constant float
^ C# = <<1|-2|K[0] + 1|K[-1] - 1|np.int32(2)>>
with computation(PARALLEL), interval(<<C#, None|0, C#|C# + 1, None>>):
    $r = x
= interval_external float
% "E#": <<None|-1|K[-1]>>
> from __externals__ import E#
with computation(PARALLEL), interval(1, E#):
    $r = x
= inlined_interval float
with computation(FORWARD):
    with interval(0, 1):
        $r = x
    if __INLINED(<<True|False>>):
        with interval(2, None):
            $r = $r[0, 0, -1] + y
= region float
with computation(PARALLEL), interval(...):
    with horizontal(<<region[I[0], :]|region[:, J[-1]]|region[I[0] + 1 : I[-1], J[0] :]|region[: I[-1] - 1, : J[0] + 2]|region[1, :]|region[1:3, -2]|region[-3:-1, :]|region[I[-1] + 1, :]|region[I[0] - 1 : I[0] + 1, :]|region[I[0], :], region[:, J[0]]|region[I[0] + 2 - 1, :]>>):
        $r += x
= region_constant float
^ C# = <<I[0] + 1|I[-1] - 1|2>>
with computation(PARALLEL), interval(...):
    with horizontal(region[<<C#|C# + 1|C# - 1 :|: C#>>, :]):
        $r = x
= region_external float
% "E#": <<I[0]|I[-1] - 1|I[0] - 32767>>
> from __externals__ import E#
with computation(PARALLEL), interval(...):
    with horizontal(region[<<E#|E# + 1 :|: E# + 2>>, :]):
        $r = x
= region_as_item float
with computation(PARALLEL), interval(...), horizontal(region[I[0], :]<<|, region[:, J[-1]]>>):
    $r += x
)",

// Few backends have these.
R"(64 64
= runtime_interval float
( top#: <<np.int32|Field[IJ, np.int64]>>
with computation(<<PARALLEL|BACKWARD>>), interval(<<0, top#|top#, None>>):
    $r = x
= runtime_interval_of_temporary float
with computation(FORWARD), interval(0, 1):
    top#: Field[IJ, np.int64] = n
with computation(PARALLEL), interval(0, top#):
    $r = x
)",
