import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, I, J, K


@gtscript.stencil(backend="numpy")
def spelled_with_items(
    x: Field[np.float64],
):
    with computation(BACKWARD), interval(end=-1, start=2):
        out0 = x
