import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))


@gtx.field_operator
def op1(a0: Field[Dims[Cell, C2CDim], float64]):
    return neighbor_sum(neighbor_sum(a0, axis=C2CDim)(C2C), axis=C2CDim)(E2C[0])
