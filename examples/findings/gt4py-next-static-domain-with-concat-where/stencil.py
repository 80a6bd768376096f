import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, int32, neighbor_sum
from gt4py.next.ffront.experimental import concat_where

Cell = gtx.Dimension("Cell")
Edge = gtx.Dimension("Edge")
C2EDim = gtx.Dimension("C2E", kind=gtx.DimensionKind.LOCAL)
C2E = gtx.FieldOffset("C2E", source=Edge, target=(Cell, C2EDim))


@gtx.field_operator
def op1(n1: int32, a0: Field[Dims[Edge], float64]):
    return concat_where(Cell > n1, neighbor_sum(a0(C2E), axis=C2EDim), a0)
