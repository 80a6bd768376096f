import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, int32
from gt4py.next.ffront.experimental import as_offset

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op1(a0: Field[Dims[I, J, K], float64], m0: bool, a5: Field[Dims[I, J, K], int32]):
    t0 = a0
    if m0:
        t0 = a0
    return t0(as_offset(Koff, a5))
