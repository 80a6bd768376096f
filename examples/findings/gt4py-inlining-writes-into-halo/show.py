# After a temporary is inlined, the loop nest that writes an output runs on an extended domain, and so writes into its halo.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval


def reduced(out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        t = 0.5
        t2 = t
    with computation(PARALLEL), interval(...):
        t = (t - 3.0) ** 2.0
        out = t2[0, 1, 0]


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
    "out": np.full((3, 4, 2), 1.0, np.float64),
}
run(arrays, {"out": (2, 2, 1)}, (1, 1, 1))
actual = arrays["out"][(2, 3, 1)].item()
print("out(2, 3, 1) is", actual, "and should be 1.0")
raise SystemExit(0 if 1.0 <= actual <= 1.0 else 1)
