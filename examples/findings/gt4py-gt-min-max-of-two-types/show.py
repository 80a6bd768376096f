# The operands of min and max reach std::min and std::max with different types, so the C++ does not compile.
# Seen with GT4Py 1.2.6, Debian clang version 14.0.6.
import gt4py.storage
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJK, PARALLEL, Field, computation, interval


def reduced(a: Field[IJK, (np.float64, (3,))], b: Field[np.int64], out: Field[np.float64]):
    with computation(PARALLEL), interval(...):
        out = a[0, 0, 0][min(b, 2)]


stencil = gtscript.stencil(
    backend="gt:cpu_ifirst",
    definition=reduced,
    literal_int_precision=64,
    literal_float_precision=64,
    format_source=False,
)
AXES = {"a": "IJK", "b": "IJK", "out": "IJK"}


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
    "a": np.array(
        [
            [
                [
                    [1.0784138733112876, 0.774167571179865, 0.799982915447897],
                    [1.3682602344571801, 0.922245898350111, 1.4841678446859794],
                ]
            ],
            [
                [
                    [0.5264924804049913, 1.459457293801731, 0.7218118637360375],
                    [1.4369179106761898, 0.8190834985628588, 0.7866426679608217],
                ]
            ],
        ],
        np.float64,
    ),
    "b": np.array([[[2, 0]], [[1, 0]]], np.int64),
    "out": np.array([[[0.5698594336763809, 0.536813753364987]], [[0.7567643705234063, 1.009157826195695]]], np.float64),
}
run(arrays, {"a": (0, 0, 0), "b": (0, 0, 0), "out": (0, 0, 0)}, (2, 1, 2))
