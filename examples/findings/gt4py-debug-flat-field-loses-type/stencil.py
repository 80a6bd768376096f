import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJ, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[IJ, np.float32], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a + a[-1, 0]
