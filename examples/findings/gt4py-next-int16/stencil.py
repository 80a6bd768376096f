import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, GlobalTable, PARALLEL, computation, interval


@gtscript.stencil(backend="debug")
def reduced(a: GlobalTable[(np.float64, (4,))], b: Field[np.int16], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a.A[b]
