import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, GlobalTable, I, J, K

GAIN = 0.7


@gtscript.stencil(backend='numpy')
def grow(q: Field[IJK, np.float64], total: Field[IJK, np.float64], dt: np.float64):
    with computation(PARALLEL), interval(...):
        total += GAIN * dt * sqrt(q)
