# A read at a run-time K offset does not see what the statement before it wrote to that level.
# Seen with GT4Py 1.2.6, DaCe 2.0.0b2, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval
I64_0 = np.int64(0)


def reduced(a: Field[np.float64], out: Field[np.float64], b: Field[np.float64], out2: Field[np.float64]):
    with computation(FORWARD), interval(...):
        out = 0.25
        out2 = a if out[0, 0, +I64_0] < b else out2[0, 0, 1]


stencil = gtscript.stencil(backend='dace:cpu', definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False)
AXES = {'a': 'IJK', 'out': 'IJK', 'b': 'IJK', 'out2': 'IJK'}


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
    'a': np.array([[[1.0]]], np.float64),
    'b': np.array([[[0.0]]], np.float64),
    'out': np.array([[[-2.0]]], np.float64),
    'out2': np.full((1, 1, 2), 0.0, np.float64),
}
run(arrays, {'a': (0, 0, 0), 'b': (0, 0, 0), 'out': (0, 0, 0), 'out2': (0, 0, 0)}, (1, 1, 1))
actual = arrays['out2'][(0, 0, 0)].item()
print("out2(0, 0, 0) is", actual, "and should be 0.0")
raise SystemExit(0 if 0.0 <= actual <= 0.0 else 1)
