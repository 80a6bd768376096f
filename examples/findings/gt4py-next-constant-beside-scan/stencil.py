import gt4py.next as gtx
from gt4py.next import Dims, Field, broadcast, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@gtx.scan_operator(axis=K, forward=True, init=1.0)
def sweep1(carry: float64, a0: float64):
    return a0


@gtx.field_operator
def op1(a0: Field[Dims[I, K], float64]):
    return sweep1(a0)(I - 2)


@gtx.field_operator
def op3():
    return broadcast(float64(2.0), (I, K))


@gtx.program
def prog(a1: Field[Dims[I, K], float64], out3: Field[Dims[I, K], float64], out4: Field[Dims[I, K], float64]):
    op1(a1, out=out3, domain={I: (0, 1), K: (3, 8)})
    op3(out=out4, domain={I: (3, 5), K: (0, 2)})
