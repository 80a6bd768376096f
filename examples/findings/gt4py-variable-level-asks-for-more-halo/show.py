# A read at a run-time K offset loses its I offset, so the stencil asks for a halo that it does not need.
# Seen with GT4Py 1.2.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import Field, PARALLEL, computation, interval

I64_0 = np.int64(0)


def reduced(
    a: np.float64,
    b: Field[np.float64],
    out: Field[np.float64],
    out2: Field[np.float64],
    out3: Field[np.float64],
):
    with computation(PARALLEL), interval(...):
        t = a
        if a >= b[1, 0, +I64_0]:
            t = 1.0
        out3 = b[0, 0, -1] <= 0.0
    with computation(PARALLEL), interval(...):
        if True:
            out2 = t[-2, 0, 0]
        else:
            out = b[0, -2, 0]


stencil = gtscript.stencil(
    backend="debug", definition=reduced, literal_int_precision=64, literal_float_precision=64, format_source=False
)
AXES = {"a": "", "b": "IJK", "out": "IJK", "out2": "IJK", "out3": "IJK"}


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
    "a": np.full((), 0.0, np.float64),
    "b": np.full((3, 3, 2), 0.0, np.float64),
    "out": np.full((1, 1, 1), 0.0, np.float64),
    "out2": np.full((1, 1, 1), 0.0, np.float64),
    "out3": np.full((1, 1, 1), 0.0, np.float64),
}
run(arrays, {"a": (), "b": (1, 2, 1), "out": (0, 0, 0), "out2": (0, 0, 0), "out3": (0, 0, 0)}, (1, 1, 1))
