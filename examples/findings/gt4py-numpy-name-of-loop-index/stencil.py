import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def generated(i: Field[np.float64], std: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        std = i
