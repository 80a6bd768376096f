# The offsets along I and J are dropped from a read whose K offset is not a literal.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

I64_1 = np.int64(1)


def reduced(a: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a[-1, 0, +I64_1]


stencil = gtscript.stencil(
    backend="debug", definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False
)
AXES = {"a": "IJK", "out": "IJK"}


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
    "a": np.array([[[1.0, 2.0, 3.0, 4.0, 5.0]], [[6.0, 7.0, 8.0, 9.0, 10.0]]], np.float64),
    "out": np.array([[[0.0]]], np.float64),
}
run(arrays, {"a": (1, 0, 2), "out": (0, 0, 0)}, (1, 1, 1))
actual = arrays["out"][(0, 0, 0)].item()
print("out(0, 0, 0) is", actual, "and should be 4.0")
raise SystemExit(0 if 4.0 <= actual <= 4.0 else 1)
