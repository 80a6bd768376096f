import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJK, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], a: Field[IJK, (np.float64, (2,))], b: Field[np.int64]):
    with computation(PARALLEL), interval(...):
        out = a[0, 0, 0][b]
