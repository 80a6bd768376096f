import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64]):
    with computation(FORWARD), interval(...):
        t = a
        out = a
