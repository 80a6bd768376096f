import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, floor, interval


@gtscript.stencil(backend="debug")
def swept(out0: Field[np.int64], in1: Field[np.int64]):
    with computation(PARALLEL), interval(...):
        out0 = floor(in1)
