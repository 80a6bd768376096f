import gt4py.next as gtx
from gt4py.next import Dims, Field, float64

I = gtx.Dimension("I")
J = gtx.Dimension("J")


@gtx.field_operator
def op2(m1: bool, m2: bool, a0: Field[Dims[I, J], float64], a1: Field[Dims[I, J], float64]):
    return -((a0 if m2 else a0) if 1.5 >= (0.1 if m1 else 3.0) else a1)
