import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, GlobalTable, I, J, K

NU = 0.1


@gtscript.stencil(backend='numpy')
def smooth(q: Field[IJK, np.float64], out: Field[IJK, np.float64]):
    with computation(PARALLEL), interval(...):
        out = q + NU * (q[1, 0, 0] + q[-1, 0, 0] - 2.0 * q)
