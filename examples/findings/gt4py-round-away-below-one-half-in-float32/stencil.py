import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval, round_away_from_zero


@gtscript.stencil(backend="debug")
def reduced(out: Field[np.float64], a: Field[np.float32]):
    with computation(PARALLEL), interval(...):
        out = round_away_from_zero(a)
