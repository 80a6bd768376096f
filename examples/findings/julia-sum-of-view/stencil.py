import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJ, K, PARALLEL, computation, interval
from plumbline.lang import reduce_sum


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[K, np.float64]):
    with computation(PARALLEL), interval(1, None):
        out = reduce_sum(a, over=IJ)
