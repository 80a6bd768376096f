# The remainder of two integers is taken by fmod, which is wrong above 2^53.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import PARALLEL, Field, computation, interval


def reduced(out: Field[np.int64]):
    with computation(PARALLEL), interval(...):
        out = 9007199254740993 % 7


stencil = gtscript.stencil(
    backend="gt:cpu_ifirst",
    definition=reduced,
    literal_int_precision=64,
    literal_float_precision=64,
    format_source=False,
)
AXES = {"out": "IJK"}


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
    "out": np.array([[[3, 4]], [[1, 1]]], np.int64),
}
run(arrays, {"out": (0, 0, 0)}, (2, 1, 2))
actual = arrays["out"][(0, 0, 0)].item()
print("out(0, 0, 0) is", actual, "and should be 5")
raise SystemExit(0 if 5 <= actual <= 5 else 1)
