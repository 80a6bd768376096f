import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

I64_0 = np.int64(0)


@gtscript.stencil(backend="debug")
def reduced(
    a: np.float64,
    b: Field[np.float64],
    out: Field[np.float64],
    out2: Field[np.float64],
    out3: Field[np.float64],
):
    with computation(PARALLEL), interval(...):
        t = a
        if a >= b[1, 0, +I64_0]:
            t = 1.0
        out3 = b[0, 0, -1] <= 0.0
    with computation(PARALLEL), interval(...):
        if True:
            out2 = t[-2, 0, 0]
        else:
            out = b[0, -2, 0]
