import gt4py.next as gtx
from gt4py.next import Dims, Field, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.field_operator
def op10(a0: Field[Dims[Edge, K], int32]):
    return a0


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a3: Field[Dims[Edge, K], int32], out2: Field[Dims[Edge, K], int32]):
    op10(a3, out=out2, domain={Edge: (0, 6), K: (3, 2)})
