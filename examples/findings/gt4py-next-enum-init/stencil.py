import enum
import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


class Constants_float64(float64, enum.Enum):
    A = 0.1
    B = -2.5


@gtx.scan_operator(axis=K, forward=True, init=Constants_float64.B)
def sweep1(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op5(a0: Field[Dims[Edge, K], float64]):
    return sweep1(a0)
