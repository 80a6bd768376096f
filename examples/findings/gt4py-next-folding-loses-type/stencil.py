import gt4py.next as gtx
from gt4py.next import Dims, Field, int64, maximum

I = gtx.Dimension("I")


@gtx.field_operator
def op1(a2: Field[Dims[I], int64]):
    return maximum(a2, a2 - a2)
