import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], a: Field[np.int8], b: Field[np.int8]):
    with computation(PARALLEL), interval(...):
        out = a % b
