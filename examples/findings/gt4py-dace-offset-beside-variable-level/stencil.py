import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64], out2: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out2 = a[1, 0, 0]
        out = a.at(K=0)
