import gt4py.next as gtx
from gt4py.next import Dims, Field, astype, broadcast, float32, float64, int32

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")
from typing import NamedTuple


class Named_f64_f32_f64(NamedTuple):
    u: float64
    v: float32
    w: float64


class Named_f64_f64_f64(NamedTuple):
    u: float64
    v: float64
    w: float64


from gt4py.next.ffront.experimental import concat_where


@gtx.scan_operator(axis=K, forward=True, init=0.5)
def pack1_sweep1(carry: float64, a0: float64, a1: float32):
    return Named_f64_f32_f64(w=carry, v=a1, u=1e-3).u + a0


@gtx.field_operator
def pack1_op3(a0: Field[Dims[I, K], float64], a1: Field[Dims[I, K], float32]):
    return pack1_sweep1(a0, a1)


@gtx.field_operator
def pack1_op4(s1: float64):
    return broadcast(Named_f64_f64_f64(s1, 1.0, 0.5).v, (I, K))


@gtx.field_operator
def pack2_op3(n0: int32, a0: Field[Dims[I], float64], a1: Field[Dims[I], float64], a2: Field[Dims[I, K], float64]):
    t0 = concat_where(K == n0, (a0 * a1)(I - 1), a2)
    t0 = astype(t0, float32)
    return t0


@gtx.program
def packed(
    pack1_a1: Field[Dims[I, K], float64],
    pack1_a4: Field[Dims[I, K], float64],
    pack1_a5: Field[Dims[I, K], float32],
    pack2_a3: Field[Dims[I, K], float64],
    pack2_a4: Field[Dims[I, K], float32],
    pack2_a5: Field[Dims[I], float64],
):
    pack1_op3(pack1_a1, pack1_a5, out=pack1_a4, domain={I: (1, 2), K: (0, 4)})
    pack1_op4(2.5, out=pack1_a4, domain={I: (1, 2), K: (2, 6)})
    pack2_op3(1, pack2_a5, pack2_a5, pack2_a3, out=pack2_a4, domain={I: (2, 3), K: (1, 2)})
