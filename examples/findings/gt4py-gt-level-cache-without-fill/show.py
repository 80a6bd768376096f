# An input that a sweep reads only on the levels behind it gets a K cache that nothing fills, which GridTools refuses.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval


def reduced(a: Field[np.float64], b: Field[np.float64], out: Field[np.float64], out2: Field[np.float64], c: Field[np.float64]):
    with computation(FORWARD):
        with interval(0, 1):
            out = c
        with interval(1, None):
            if b[0, 0, -2] > a:
                out2 = b[0, 0, -1]


stencil = gtscript.stencil(backend='gt:cpu_ifirst', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)
AXES = {'a': 'IJK', 'b': 'IJK', 'out': 'IJK', 'out2': 'IJK', 'c': 'IJK'}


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
    'a': np.full((1, 1, 2), 0.0, np.float64),
    'b': np.full((1, 1, 3), 0.0, np.float64),
    'c': np.full((1, 1, 2), 0.0, np.float64),
    'out': np.full((1, 1, 2), 0.0, np.float64),
    'out2': np.full((1, 1, 2), 0.0, np.float64),
}
run(arrays, {'a': (0, 0, 0), 'b': (0, 0, 1), 'c': (0, 0, 0), 'out': (0, 0, 0), 'out2': (0, 0, 0)}, (1, 1, 2))
