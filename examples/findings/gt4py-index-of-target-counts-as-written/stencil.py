import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJK, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], b: Field[np.int64], out: Field[IJK, (np.float64, (2,))]):
    with computation(PARALLEL), interval(...):
        out[0, 0, 0][b[1, 0, 0]] = a
