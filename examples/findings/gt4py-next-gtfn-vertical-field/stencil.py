import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)


@gtx.field_operator
def op1(a0: Field[Dims[K], float64]):
    return a0(K - 1)


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(a1: Field[Dims[K], float64], out2: Field[Dims[K], float64]):
    op1(a1, out=out2, domain={K: (0, 3)})
