import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
Cell = gtx.Dimension("Cell")


@gtx.scan_operator(axis=K, forward=True, init=(True,))
def sweep1(carry: tuple[bool,], m0: bool):
    return m0 ^ m0,


@gtx.field_operator
def op1(a0: Field[Dims[Cell, K], float64]):
    return sweep1(a0 < a0)[0]


@gtx.program(grid_type=gtx.GridType.UNSTRUCTURED)
def prog(m0: Field[Dims[Cell, K], bool], a0: Field[Dims[Cell, K], float64]):
    op1(a0, out=m0[-5:-1, 1:])
