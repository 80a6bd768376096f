import gt4py.next as gtx
from gt4py.next import Dims, Field, int32, max_over, minimum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
KHalf = gtx.flip_staggered(K)
Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))


@gtx.field_operator
def op1(a1: Field[Dims[Cell, KHalf], int32], a2: Field[Dims[Edge], int32]):
    return minimum(a1, max_over(a2(C2E), axis=C2EDim))(K - 0.5)


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a2: Field[Dims[Cell, KHalf], int32], a3: Field[Dims[Edge], int32], out3: Field[Dims[Cell, K], int32]):
    op1(a2, a3, out=out3, domain={Cell: (1, 3), K: (1, 0)})
