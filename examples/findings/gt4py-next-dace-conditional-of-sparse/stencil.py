import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)


@gtx.field_operator
def op2(m0: bool, a0: Field[Dims[Cell, C2EDim, K], float64]):
    return neighbor_sum(a0 if m0 else a0, axis=C2EDim)
