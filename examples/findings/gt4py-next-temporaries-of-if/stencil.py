import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op1(m0: bool, a0: Field[Dims[Cell, K], float64]):
    if m0:
        return a0
    return a0


@gtx.field_operator
def op2(m0: bool):
    t0 = m0
    if m0:
        t0 = False
    return t0


@gtx.field_operator
def op3(m0: bool, a0: Field[Dims[Cell, K], float64], m1: bool):
    t0 = op1(m0, a0)
    if op2(m1):
        t0 = t0
    return t0
