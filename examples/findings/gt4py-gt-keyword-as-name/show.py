# A field whose name is a keyword of C++ goes into the generated code as it is.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import PARALLEL, Field, computation, interval


def reduced(auto: Field[np.float64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = auto


stencil = gtscript.stencil(
    backend="gt:cpu_ifirst",
    definition=reduced,
    literal_int_precision=64,
    literal_float_precision=64,
    format_source=False,
)
AXES = {"auto": "IJK", "out": "IJK"}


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
    "auto": np.array(
        [[[1.4454028592046682, 0.5563488186768251]], [[0.9327655059867663, 0.8044052019605875]]], np.float64
    ),
    "out": np.array([[[0.5698594336763809, 0.536813753364987]], [[0.7567643705234063, 1.009157826195695]]], np.float64),
}
run(arrays, {"auto": (0, 0, 0), "out": (0, 0, 0)}, (2, 1, 2))
