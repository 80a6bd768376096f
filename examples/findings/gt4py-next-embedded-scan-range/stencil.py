import gt4py.next as gtx
from gt4py.next import Dims, Field
from gt4py.next.ffront.experimental import concat_where

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Edge = gtx.Dimension("Edge")


@gtx.scan_operator(axis=K, forward=False, init=(True, True, True))
def sweep1(carry: tuple[bool, bool, bool], m0: bool):
    return m0, m0, m0


@gtx.scan_operator(axis=K, forward=False, init=True)
def sweep2(carry: bool, m0: bool):
    return carry ^ m0


@gtx.field_operator
def op1(m0: Field[Dims[Edge, K], bool], m5: Field[Dims[Edge, K], bool]):
    return concat_where(K < 3, sweep1(sweep2(m0)), (m5, m5, m5))
