import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: np.float64, out: Field[np.float64]):
    with computation(PARALLEL):
        with interval(1, -1):
            t = a
        with interval(-1, None):
            out = t[0, -1, -1]
