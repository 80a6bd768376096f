import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJK, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64]):
    t: Field[IJK, (np.float32, (3,))] = 1.0
    with computation(PARALLEL), interval(...):
        t2 = 2
        out = t[0, 0, 0][t2]
