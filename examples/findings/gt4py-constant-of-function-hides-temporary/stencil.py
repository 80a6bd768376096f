import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, I, J, K

t0 = 0.25
@gtscript.function
def scale0(a):
    return t0


@gtscript.stencil(backend="numpy")
def spelled_local_named_as_constant(
    x: Field[np.float64],
):
    with computation(PARALLEL), interval(...):
        t0 = x
        out0 = scale0(x)
