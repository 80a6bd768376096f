import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, J, PARALLEL, computation, horizontal, interval, region


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], out2: Field[np.float64], a: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        with horizontal(region[:, J[0] + 1:]):
            out2 = out[0, -1, 0]
    with computation(PARALLEL), interval(...):
        out = a
