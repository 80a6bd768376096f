import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, max_over

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")
E2EDim = gtx.Dimension("E2E", kind=gtx.DimensionKind.LOCAL)
E2E = gtx.FieldOffset("E2E", source=Edge, target=(Edge, E2EDim))


@gtx.field_operator
def op1(a0: Field[Dims[Edge, K], float64]):
    return max_over((a0 - a0)(E2E), axis=E2EDim)


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a1: Field[Dims[Edge, K], float64], out2: Field[Dims[Edge, K], float64]):
    op1(a1, out=out2, domain={Edge: (1, 5), K: (3, 6)})
