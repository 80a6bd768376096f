import gt4py.next as gtx
from gt4py.next import float64
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)


@gtx.field_operator
def op2(m1: bool, s2: float64):
    t1, t2, t3 = (m1 & m1, s2, m1) if m1 else (m1, s2, m1)
    return concat_where(K > 1, t3, m1 & t1)
