import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

I64_NEG_1 = np.int64(-1)


@gtscript.stencil(backend="debug")
def reduced(a: Field[np.float64], b: Field[np.float64], out: Field[np.float64], out2: Field[np.float64]):
    with computation(PARALLEL), interval(1, None):
        t = a
        if True:
            out2 = b[0, 0, +I64_NEG_1]
        else:
            out = t[0, 1, 0]
