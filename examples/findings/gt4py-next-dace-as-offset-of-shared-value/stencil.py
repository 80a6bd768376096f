import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, int32, maximum
from gt4py.next.ffront.experimental import as_offset

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))


@gtx.field_operator
def op1(a0: Field[Dims[K], float64], a1: Field[Dims[K], float64], a3: Field[Dims[K], int32]):
    t0 = a1 - a0
    return maximum(t0(as_offset(Koff, a3)), t0)
