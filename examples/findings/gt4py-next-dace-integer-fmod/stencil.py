import gt4py.next as gtx
from gt4py.next import Dims, Field, fmod, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.scan_operator(axis=K, forward=True, init=(1,))
def sweep2(carry: tuple[int32,], a0: int32):
    return fmod(a0, a0) + a0,


@gtx.field_operator
def op2(a0: Field[Dims[I, J, K], int32]):
    return fmod(a0, a0) % (sweep2(a0)[0] + a0)
