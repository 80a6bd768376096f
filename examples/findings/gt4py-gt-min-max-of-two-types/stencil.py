import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import (
    BACKWARD,
    FORWARD,
    IJ,
    IJK,
    PARALLEL,
    Field,
    I,
    J,
    K,
    computation,
    horizontal,
    interval,
    region,
)


@gtscript.stencil(backend="debug")
def reduced(a: Field[IJK, (np.float64, (3,))], b: Field[np.int64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a[0, 0, 0][min(b, 2)]
