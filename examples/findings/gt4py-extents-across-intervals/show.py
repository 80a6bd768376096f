# The intervals of one computation are visited first to last when extents are found, so a temporary is not extended for a later interval that reads it at an offset.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


def reduced(a: np.float64, out: Field[np.float64]):
    with computation(PARALLEL):
        with interval(1, -1):
            t = a
        with interval(-1, None):
            out = t[0, -1, -1]


stencil = gtscript.stencil(backend='numpy', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)
AXES = {'a': '', 'out': 'IJK'}


def place(array, axes, origin):
    if not axes:
        return array if array.ndim else array[()]
    dimensions = [*axes, *map(str, range(array.ndim - len(axes)))]
    aligned = [max(at, 0) for at in origin] + [0] * (array.ndim - len(axes))
    return gt4py.storage.from_array(
        array, array.dtype, backend=stencil.backend, aligned_index=aligned, dimensions=dimensions
    )


def run(arrays, origins, domain):
    placed = {name: place(arrays[name], axes, origins[name]) for name, axes in AXES.items()}
    stencil(**placed, origin={name: origins[name] for name in AXES if AXES[name]}, domain=domain)
    arrays.update({name: np.asarray(array) for name, array in placed.items() if array.ndim})


nan, inf = np.nan, np.inf
arrays = {
    'a': np.array(7.25, np.float64),
    'out': np.full((1, 1, 3), 0.0, np.float64),
}
run(arrays, {'a': (), 'out': (0, 0, 0)}, (1, 1, 3))
actual = arrays['out'][(0, 0, 2)].item()
print("out(0, 0, 2) is", actual, "and should be 7.25")
raise SystemExit(0 if 7.25 <= actual <= 7.25 else 1)
