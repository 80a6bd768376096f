import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], b: Field[np.int32], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        if 1 >= a[0, 0, min(b + True, 2)]:
            out = 1.0
