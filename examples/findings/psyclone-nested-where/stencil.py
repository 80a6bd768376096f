import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64], b: Field[bool], c: Field[bool]):
    with computation(PARALLEL), interval(...):
        if b:
            if c:
                out = a
