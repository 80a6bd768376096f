import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval

I64_NEG_2 = np.int64(-2)


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], a: Field[np.float64], b: Field[np.float64]):
    with computation(FORWARD), interval(2, None):
        out = b[0, 0, +I64_NEG_2] + a
