import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op2(a0: Field[Dims[Cell, K], float64]):
    return a0


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(auto: Field[Dims[Cell, K], float64], a1: Field[Dims[Cell, K], float64]):
    op2(a1, out=auto)
