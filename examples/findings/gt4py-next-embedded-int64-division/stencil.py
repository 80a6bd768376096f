import gt4py.next as gtx
from gt4py.next import Dims, Field, int64

I = gtx.Dimension("I")


@gtx.field_operator
def probes(in1: Field[Dims[I], int64], in2: Field[Dims[I], int64]):
    return in1 / in2
