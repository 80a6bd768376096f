# Each part of a sweep runs over all levels before the next begins, so a level misses what the one below it stored.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, Field, computation, interval


def reduced(a: Field[np.float64], out: Field[np.float64], out2: Field[np.float64], b: Field[np.float64]):
    with computation(FORWARD):
        with interval(0, 1):
            t = b
        with interval(1, None):
            t2 = t[0, 0, -1]
            out2 = a
            t = t2
            t3 = t
            out = t3[0, 1, 0]


stencil = gtscript.stencil(
    backend="debug", definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False
)
AXES = {"a": "IJK", "b": "IJK", "out": "IJK", "out2": "IJK"}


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


arrays = {
    "a": np.array([[[-1.25, -0.5, -1.75]]], np.float64),
    "b": np.full((1, 3, 3), 0.0, np.float64),
    "out": np.full((1, 1, 3), 0.0, np.float64),
    "out2": np.array([[[0.15275275707244873, 0.5818504691123962, -0.06569307297468185]]], np.float64),
}
run(arrays, {"a": (0, 0, 0), "b": (0, 0, 0), "out": (0, 0, 0), "out2": (0, 0, 0)}, (1, 1, 3))
actual = arrays["out"][(0, 0, 2)].item()
print("out(0, 0, 2) is", actual, "and should be 0.0")
raise SystemExit(0 if actual == 0.0 else 1)
