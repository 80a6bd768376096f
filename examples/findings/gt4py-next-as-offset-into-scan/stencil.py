import gt4py.next as gtx
from gt4py.next import Dims, Field, int32
from gt4py.next.ffront.experimental import as_offset

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Koff = gtx.FieldOffset("Koff", source=K, target=(K,))
Edge = gtx.Dimension("Edge")


@gtx.scan_operator(axis=K, forward=True, init=(0,))
def sweep1(carry: tuple[int32,], a0: int32):
    return a0,


@gtx.field_operator
def op2(a3: Field[Dims[Edge, K], int32], a4: Field[Dims[Edge, K], int32]):
    return a3(as_offset(Koff, a4))


@gtx.field_operator
def op3(a3: Field[Dims[Edge, K], int32], a4: Field[Dims[Edge, K], int32]):
    return sweep1(op2(a3, a4))
