import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = 1.0
        out = t[-1, 0, 0]
        t = 2.0
