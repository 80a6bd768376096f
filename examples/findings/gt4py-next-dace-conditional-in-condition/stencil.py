import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.field_operator
def op1(m0: bool):
    if m0:
        return m0
    return m0


@gtx.field_operator
def op6(
    s0: float64,
    m0: bool,
    a0: Field[Dims[Cell, K], float64],
    a3: Field[Dims[Cell, K], float64],
    a4: Field[Dims[Cell, K], float64],
    a5: Field[Dims[Cell, K], float64],
):
    t0 = 0.1
    if op1(m0):
        t0 = s0
    return (a0, a3) if t0 >= s0 else (a4, a5)
