# Fields of int16 are in the type system, but as_dtype has no case for them, so an embedded operator raises ValueError.
# Seen with GT4Py 1.2.6.
import numpy as np
import gt4py.next as gtx
from gt4py.next import (
    Dims,
    Field,
    abs,
    arccos,
    arccosh,
    arcsin,
    arcsinh,
    arctan,
    arctanh,
    astype,
    broadcast,
    cbrt,
    ceil,
    cos,
    cosh,
    exp,
    floor,
    fmod,
    gamma,
    isfinite,
    isinf,
    isnan,
    log,
    max_over,
    maximum,
    min_over,
    minimum,
    neighbor_sum,
    sin,
    sinh,
    sqrt,
    tan,
    tanh,
    trunc,
    where,
    float32,
    float64,
    int8,
    int16,
    int32,
    int64,
)

BACKEND = None

I, J, Cell = gtx.Dimension("I"), gtx.Dimension("J"), gtx.Dimension("Cell")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)


def call(program, parts, bounds):
    # Each part is an array with the axes that it has, and its origin.
    fields = []
    for array, axes, origin in parts:
        ranges = {{"I": I, "J": J, "K": K}[a]: (-at, n - at) for a, at, n in zip(axes, origin, array.shape)}
        fields.append(gtx.as_field(gtx.domain(ranges), array, allocator=BACKEND) if axes else array[()])
    program.with_backend(BACKEND)(*fields, *map(np.int32, bounds), offset_provider={})
    for (array, axes, _), field in zip(parts, fields):
        if axes:
            array[...] = field.asnumpy()


@gtx.field_operator
def stage0(b_1: Field[Dims[I, J, K], int16], a_0_3: float64, a_0_0: float64, a_0_1: float64, a_0_2: float64):
    v0 = where((b_1 == int16(2)), a_0_2, where((b_1 == int16(1)), a_0_1, where((b_1 == int16(0)), a_0_0, a_0_3)))
    return v0


@gtx.program(grid_type=gtx.GridType.CARTESIAN)
def program1(
    b_1: Field[Dims[I, J, K], int16],
    a_0_3: float64,
    a_0_0: float64,
    a_0_1: float64,
    a_0_2: float64,
    out_2: Field[Dims[I, J, K], float64],
    n0: int32,
    n1: int32,
    n2: int32,
    n3: int32,
):
    stage0(b_1, a_0_3, a_0_0, a_0_1, a_0_2, out=(out_2), domain={I: (n0, n1), J: (n0, n2), K: (n0, n3)})


def run(arrays, origins, domain):
    ni, nj, nk = domain
    data = {"": np.arange(nk), **arrays}
    origins = {"": (0,), **origins}
    parts = [
        (data["b"], "IJK", origins["b"]),
        (data["a"][..., 3], "", origins["a"]),
        (data["a"][..., 0], "", origins["a"]),
        (data["a"][..., 1], "", origins["a"]),
        (data["a"][..., 2], "", origins["a"]),
        (data["out"], "IJK", origins["out"]),
    ]
    call(program1, parts, [0, ni, nj, nk])


nan, inf = np.nan, np.inf
arrays = {
    "a": np.full((4,), 0.0, np.float64),
    "b": np.array([[[0]]], np.int16),
    "out": np.array([[[0.0]]], np.float64),
}
run(arrays, {"a": (), "b": (0, 0, 0), "out": (0, 0, 0)}, (1, 1, 1))
