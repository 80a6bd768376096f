import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJ, K, PARALLEL, computation, interval
from plumbline.lang import reduce_min


@gtscript.stencil(backend="debug")
def reduced(out: Field[IJ, np.float64]):
    with computation(PARALLEL), interval(...):
        out = reduce_min(1, over=K)
