import enum
import gt4py.next as gtx
from gt4py.next import Dims, Field, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


class Constants_int32(int32, enum.Enum):
    A = 1
    B = -2


@gtx.field_operator
def op1(m2: Field[Dims[Edge, K], bool]):
    return m2(K + Constants_int32.A)
