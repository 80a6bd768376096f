import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32
from gt4py.next.ffront.experimental import as_offset

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
I = gtx.Dimension("I")


@gtx.field_operator
def op1(a0: Field[Dims[I, K], float64], a2: Field[Dims[I, K], int32]):
    return astype(a0, float64)(as_offset(Koff, a2))


@gtx.scan_operator(axis=K, forward=True, init=0.5)
def sweep1(carry: float64, a0: float64, a2: float64):
    return a2


@gtx.field_operator
def op3(a1: Field[Dims[I, K], float64]):
    return sweep1(a1, a1)


@gtx.program
def prog(
    a1: Field[Dims[I, K], float64],
    a3: Field[Dims[I, K], int32],
    out4: Field[Dims[I, K], float64],
    out5: Field[Dims[I, K], float64],
):
    op1(a1, a3, out=out4)
    op3(a1, out=out5, domain={I: (2, 4), K: (0, 3)})
