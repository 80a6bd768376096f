import gt4py.next as gtx
from gt4py.next import astype, broadcast, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op2():
    return broadcast(astype(3 / int32(2), float64), (Cell, K))
