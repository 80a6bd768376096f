import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = 0.5
        t2 = t
    with computation(PARALLEL), interval(...):
        t = (t - 3.0) ** 2.0
        out = t2[0, 1, 0]
