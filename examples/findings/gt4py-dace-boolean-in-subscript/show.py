# A Boolean literal in the arithmetic of a subscript cannot be parsed as a symbol, which raises ValueError.
# Seen with GT4Py 1.2.6, DaCe 2.0.0b2, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


def reduced(a: Field[np.float64], b: Field[np.int32], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        if 1 >= a[0, 0, min(b + True, 2)]:
            out = 1.0


stencil = gtscript.stencil(backend='dace:cpu', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)
AXES = {'a': 'IJK', 'b': 'IJK', 'out': 'IJK'}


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
    'a': np.full((9, 9, 9), 0.0, np.float64),
    'b': np.array([[[0]]], np.int32),
    'out': np.array([[[0.0]]], np.float64),
}
run(arrays, {'a': (4, 4, 4), 'b': (0, 0, 0), 'out': (0, 0, 0)}, (1, 1, 1))
