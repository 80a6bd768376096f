import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float32], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = a ** 2
        out = t - 1
