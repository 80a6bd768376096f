import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.scan_operator(axis=K, forward=True, init=-2)
def sweep1(carry: int32, a0: int32, a1: float64):
    return astype(a1, int32)


@gtx.field_operator
def op1(a1: Field[Dims[I, J, K], float64]):
    return sweep1(2, a1)
