import dataclasses
import gt4py.next as gtx
from gt4py.next import Dims, Field, abs, int32, maximum

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
I = gtx.Dimension("I")


@dataclasses.dataclass
class Data_i32_i32_i32:
    u: int32
    v: int32
    w: int32


@gtx.field_operator
def op2(s0: int32) -> int32:
    return maximum(s0, s0)


@gtx.scan_operator(axis=K, forward=True, init=Data_i32_i32_i32(2, 3, 0))
def sweep2(carry: Data_i32_i32_i32, a0: int32):
    return Data_i32_i32_i32(a0, op2(-2 / abs(1)), a0)


@gtx.field_operator
def op4(a0: Field[Dims[I, K], int32]):
    return sweep2(a0).u
