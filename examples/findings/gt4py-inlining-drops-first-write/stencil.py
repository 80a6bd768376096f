import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], a: Field[np.float64], out2: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = 1.0
        out2 = a
        t = t
        t2 = t
        t3 = t2
        t4 = t3
        out = t4[0, 1, 0]
