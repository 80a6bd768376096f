import gt4py.next as gtx
from gt4py.next import Dims, Field

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op1(m0: Field[Dims[Cell, K], bool], m1: Field[Dims[Cell, K], bool]):
    return m0, m1


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(m0: Field[Dims[Cell, K], bool], m1: Field[Dims[Cell, K], bool], m2: Field[Dims[Cell, K], bool]):
    op1(m2, m0, out=(m0, m1), domain={Cell: (0, 4), K: (1, 5)})
