import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))


@gtx.field_operator
def op2(m0: bool, a0: Field[Dims[Edge, K], float64], a2: Field[Dims[Cell, K], float64]):
    if ~m0:
        t0 = a0(C2E[1])
    else:
        t0 = a2
    return t0
