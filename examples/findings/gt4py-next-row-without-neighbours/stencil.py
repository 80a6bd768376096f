import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))


@gtx.field_operator
def op1(a0: Field[Dims[Cell, K], float64]):
    return neighbor_sum(a0(C2C), axis=C2CDim)
