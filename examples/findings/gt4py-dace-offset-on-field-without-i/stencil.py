import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, K, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[K, np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a[-1]
