import gt4py.next as gtx
from gt4py.next import Dims, Field, int64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.scan_operator(axis=K, forward=True, init=(int64(0), int64(7)))
def sweep2(carry: tuple[int64, int64], a0: int64):
    return a0, a0 - a0 % int64(4)


@gtx.field_operator
def op2(a0: Field[Dims[Cell, K], int64]):
    return sweep2(a0)
