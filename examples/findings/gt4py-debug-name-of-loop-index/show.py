# A parameter called i, j or k is hidden by the generated loop's index.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


def reduced(out: Field[np.float64], j: np.float64):
    with computation(PARALLEL), interval(...):
        out = j


stencil = gtscript.stencil(
    backend="debug", definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False
)
AXES = {"out": "IJK", "j": ""}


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
    "j": np.array(1.0, np.float64),
    "out": np.array([[[0.0]]], np.float64),
}
run(arrays, {"j": (), "out": (0, 0, 0)}, (1, 1, 1))
actual = arrays["out"][(0, 0, 0)].item()
print("out(0, 0, 0) is", actual, "and should be 1.0")
raise SystemExit(0 if 1.0 <= actual <= 1.0 else 1)
