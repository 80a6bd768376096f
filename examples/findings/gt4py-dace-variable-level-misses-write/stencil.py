import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval

I64_0 = np.int64(0)


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], out: Field[np.float64], b: Field[np.float64], out2: Field[np.float64]):
    with computation(FORWARD), interval(...):
        out = 0.25
        out2 = a if out[0, 0, +I64_0] < b else out2[0, 0, 1]
