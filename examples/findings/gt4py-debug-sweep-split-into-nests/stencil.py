import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64], out2: Field[np.float64], b: Field[np.float64]):
    with computation(FORWARD):
        with interval(0, 1):
            t = b
        with interval(1, None):
            t2 = t[0, 0, -1]
            out2 = a
            t = t2
            t3 = t
            out = t3[0, 1, 0]
