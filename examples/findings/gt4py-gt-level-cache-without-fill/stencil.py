import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval


@gtscript.stencil(backend="debug")
def reduced(
    a: Field[np.float64],
    b: Field[np.float64],
    out: Field[np.float64],
    out2: Field[np.float64],
    c: Field[np.float64],
):
    with computation(FORWARD):
        with interval(0, 1):
            out = c
        with interval(1, None):
            if b[0, 0, -2] > a:
                out2 = b[0, 0, -1]
