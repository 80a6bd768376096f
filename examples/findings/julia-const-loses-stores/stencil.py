import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, IJ, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[IJ, np.float64], a: Field[np.float64]):
    with computation(FORWARD), interval(...):
        out = out - a
