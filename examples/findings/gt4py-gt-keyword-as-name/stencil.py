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
def reduced(auto: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = auto
