import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJK, PARALLEL, computation, interval
from plumbline.lang import Scalar, reduce_min


@gtscript.stencil(backend="debug")
def reduced(out: Scalar[np.float64]):
    with computation(PARALLEL), interval(...):
        out = reduce_min(1.0, over=IJK)
