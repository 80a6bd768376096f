import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

F64_INF = float("inf")


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = F64_INF
