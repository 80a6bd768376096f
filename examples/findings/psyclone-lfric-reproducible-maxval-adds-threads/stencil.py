import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, IJK, PARALLEL, computation, interval
from plumbline.lang import Scalar, reduce_max


@gtscript.stencil(backend="debug")
def r(a: Field[np.float64], s: Scalar[np.float64]):
    with computation(PARALLEL), interval(...):
        s = reduce_max(a, over=IJK)
