import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], b: Field[np.float64], c: Field[bool], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = 2.0 * (a if c else b)
