import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, neighbor_sum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))


@gtx.field_operator
def op2(a0: Field[Dims[Cell, K], float64], a5: Field[Dims[Edge, K], float64]):
    return neighbor_sum(a0(E2C), axis=E2CDim), a5


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a0: Field[Dims[Edge, K], float64], a2: Field[Dims[Edge, K], float64], a3: Field[Dims[Cell, K], float64]):
    op2(a3, a0, out=(a0, a2), domain=({Edge: (1, 5), K: (0, 2)}, {Edge: (0, 6), K: (0, 5)}))
