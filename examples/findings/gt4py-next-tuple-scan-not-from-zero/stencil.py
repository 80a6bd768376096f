import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.scan_operator(axis=K, forward=True, init=(-1.5,))
def sweep1(carry: tuple[float64,], a0: float64):
    return a0,


@gtx.field_operator
def op1(a0: Field[Dims[Cell, K], float64]):
    return sweep1(a0)[0](K + 1)
