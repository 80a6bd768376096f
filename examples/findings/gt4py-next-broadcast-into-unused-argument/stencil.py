from typing import NamedTuple
import gt4py.next as gtx
from gt4py.next import Dims, Field, broadcast, float32, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


class Named_f32_f32(NamedTuple):
    u: float32
    v: float32


class Named_f32_f32_f64(NamedTuple):
    u: float32
    v: float32
    w: float64


@gtx.scan_operator(axis=K, forward=True, init=Named_f32_f32(float32(-1.5), float32(0.0)))
def sweep1(carry: Named_f32_f32, a0: float32):
    return Named_f32_f32(a0, a0 + a0)


@gtx.scan_operator(axis=K, forward=True, init=(float32(0.5),))
def sweep2(carry: tuple[float32,], a0: float32, a1: float64):
    return Named_f32_f32_f64(a0, a0, a1).v,


@gtx.field_operator
def op1(a0: Field[Dims[Cell, K], float32]):
    return sweep1(sweep2(a0, broadcast(1.0, (Cell, K)))[0]).u


@gtx.field_operator
def op4(a0: Field[Dims[Cell, K], float32]):
    return op1(a0)
