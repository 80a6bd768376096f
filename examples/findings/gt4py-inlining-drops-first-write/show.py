# When a temporary is inlined into a later loop nest that writes it again, its first write is lost.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


def reduced(out: Field[np.float64], a: Field[np.float64], out2: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = 1.0
        out2 = a
        t = t
        t2 = t
        t3 = t2
        t4 = t3
        out = t4[0, 1, 0]


stencil = gtscript.stencil(
    backend="numpy", definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False
)
AXES = {"out": "IJK", "a": "IJK", "out2": "IJK"}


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
    "a": np.array([[[0.0]]], np.float64),
    "out": np.array([[[0.0]]], np.float64),
    "out2": np.array([[[0.0]]], np.float64),
}
run(arrays, {"a": (0, 0, 0), "out": (0, 0, 0), "out2": (0, 0, 0)}, (1, 1, 1))
actual = arrays["out"][(0, 0, 0)].item()
print("out(0, 0, 0) is", actual, "and should be 1.0")
raise SystemExit(0 if 1.0 <= actual <= 1.0 else 1)
