"""Remaps a tracer to layers of another thickness: a spline's tridiagonal solve, then a search along each column."""

import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import BACKWARD, FORWARD, PARALLEL, computation, interval

Field = gtscript.Field[np.float64]


@gtscript.stencil(backend="numpy")
def vertical_remap(q: Field, dp: Field, shift: Field, out: Field):
    with computation(FORWARD):
        with interval(0, 1):
            top = 0.0
            held = 0.0
            gain = 0.5
            edge = 1.5 * q
        with interval(1, None):
            top = top[0, 0, -1] + dp[0, 0, -1]
            held = held[0, 0, -1] + q[0, 0, -1] * dp[0, 0, -1]
            ratio = dp[0, 0, -1] / dp
            pivot = 1.0 / (2.0 + 2.0 * ratio - gain[0, 0, -1])
            gain = ratio * pivot
            edge = (3.0 * (q[0, 0, -1] + ratio * q) - edge[0, 0, -1]) * pivot
    with computation(BACKWARD):
        with interval(-1, None):
            upper = edge
            lower = q
        with interval(0, -1):
            lower = upper[0, 0, 1]
            upper = edge - gain * lower
    with computation(PARALLEL), interval(...):
        reach = 2.0 * min(abs(upper - q), abs(lower - q))
        start = q + max(-reach, min(upper - q, reach))
        end = q + max(-reach, min(lower - q, reach))
        curve = 6.0 * q - 3.0 * (start + end)
    with computation(PARALLEL):
        with interval(0, 3):
            wanted = top
            above = held
        with interval(3, -3):
            wanted = top + 0.4 * (shift - 1.0)
            layer = -3
            while layer < 3 and top[0, 0, layer + 1] <= wanted:
                layer += 1
            thickness = dp[0, 0, layer]
            x = (wanted - top[0, 0, layer]) / thickness
            first = start[0, 0, layer]
            bent = curve[0, 0, layer]
            mean = first + 0.5 * x * (end[0, 0, layer] - first + bent) - bent * x * x / 3.0
            above = held[0, 0, layer] + thickness * x * mean
        with interval(-3, None):
            wanted = top
            above = held
    with computation(PARALLEL):
        with interval(0, -1):
            out = (above[0, 0, 1] - above) / (wanted[0, 0, 1] - wanted)
        with interval(-1, None):
            out = q
