import gt4py.next as gtx
from gt4py.next import Dims, Field, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.scan_operator(axis=K, forward=True, init=int32(-2))
def sweep1(carry: int32, a0: int32):
    return a0


@gtx.field_operator
def op2(a0: Field[Dims[I, K], int32], m0: bool):
    t0 = a0(K + 2)
    if m0:
        t0 = t0 + sweep1(a0)
    return t0


@gtx.program
def prog(a1: Field[Dims[I, K], int32], m0: bool, out3: Field[Dims[I, K], int32]):
    op2(a1, m0, out=out3, domain={I: (3, 6), K: (1, 0)})
