import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, K, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        if K < 1:
            t = 1.0
        t = 1.0
    with computation(PARALLEL), interval(...):
        out = t[0, -2, 0]
