import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
E2CDim = gtx.Dimension("E2C", kind=gtx.DimensionKind.LOCAL)
E2C = gtx.FieldOffset("E2C", source=Cell, target=(Edge, E2CDim))


@gtx.field_operator
def op1(a0: Field[Dims[Cell, K], int32], a4: Field[Dims[Cell], float64]):
    return astype(a0, float64), a4(E2C[0])


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(
    a2: Field[Dims[Cell, K], int32],
    a5: Field[Dims[Cell], float64],
    out4: Field[Dims[Cell, K], float64],
    out5: Field[Dims[Edge], float64],
):
    op1(a2, a5, out=(out4, out5), domain=({Cell: (0, 0), K: (0, 1)}, {Edge: (0, 0)}))
