import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        if a[0, 0, -1] < a.at(K=1):
            out = a[0, 0, 1]
