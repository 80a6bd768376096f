import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, I, PARALLEL, computation, horizontal, interval, region


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        with horizontal(region[I[0] - 32766:, :]):
            out = a
