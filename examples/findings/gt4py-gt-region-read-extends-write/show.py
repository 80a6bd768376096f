# An output that a region has read at an offset, inside the domain, is then written on an extended domain, and so into its halo.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, J, PARALLEL, computation, horizontal, interval, region


def reduced(out: Field[np.float64], out2: Field[np.float64], a: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        with horizontal(region[:, J[0] + 1:]):
            out2 = out[0, -1, 0]
    with computation(PARALLEL), interval(...):
        out = a


stencil = gtscript.stencil(backend='gt:cpu_kfirst', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)
AXES = {'out': 'IJK', 'out2': 'IJK', 'a': 'IJK'}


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
    'a': np.array([[[0.0]]], np.float64),
    'out': np.full((2, 2, 4), 0.0, np.float64),
    'out2': np.array([[[0.0]]], np.float64),
}
run(arrays, {'a': (0, 0, 0), 'out': (1, 1, 3), 'out2': (0, 0, 0)}, (1, 1, 1))
actual = arrays['out'][(1, 0, 3)].item()
print("out(1, 0, 3) is", actual, "and should be 0.0")
raise SystemExit(0 if 0.0 <= actual <= 0.0 else 1)
