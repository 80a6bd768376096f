import gt4py.next as gtx
from gt4py.next import Dims, Field, float64, gamma

I = gtx.Dimension("I")


@gtx.field_operator
def probes(in1: Field[Dims[I], float64]):
    return gamma(in1)
