"""One step of tracer advection by the piecewise parabolic method, along I and then along J."""

import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, PARALLEL, computation, interval

Field = gtscript.Field[np.float64]
Surface = gtscript.Field[IJ, np.float64]


@gtscript.function
def limited_slope(before, here, after):
    slope = 0.25 * (after - before)
    room_above = max(before, max(here, after)) - here
    room_below = here - min(before, min(here, after))
    most = min(room_above, room_below)
    return max(-most, min(slope, most))


@gtscript.function
def clipped(value, slope):
    return max(-2.0 * abs(slope), min(value, 2.0 * abs(slope)))


@gtscript.stencil(backend="numpy")
def ppm_advection(q: Field, u: Field, v: Field, mass: Field, area: Surface, out: Field, dt: np.float64):
    with computation(PARALLEL), interval(...):
        slope_x = limited_slope(q[-1, 0, 0], q, q[1, 0, 0])
        edge_x = 0.5 * (q[-1, 0, 0] + q) + (slope_x[-1, 0, 0] - slope_x) / 3.0
        west = clipped(edge_x - q, slope_x)
        east = clipped(edge_x[1, 0, 0] - q, slope_x)
        bend_x = west + east
        courant_x = 0.25 * dt * (u - 1.0)
        if courant_x > 0.0:
            face_x = q[-1, 0, 0] + (1.0 - courant_x) * (east[-1, 0, 0] - courant_x * bend_x[-1, 0, 0])
        else:
            face_x = q + (1.0 + courant_x) * (west + courant_x * bend_x)
        air_x = 0.5 * courant_x * (mass[-1, 0, 0] + mass)
        flux_x = air_x * face_x
        weight = mass * (area + 1.0)
        weight_half = weight + air_x - air_x[1, 0, 0]
        half = (q * weight + flux_x - flux_x[1, 0, 0]) / weight_half

        slope_y = limited_slope(half[0, -1, 0], half, half[0, 1, 0])
        edge_y = 0.5 * (half[0, -1, 0] + half) + (slope_y[0, -1, 0] - slope_y) / 3.0
        south = clipped(edge_y - half, slope_y)
        north = clipped(edge_y[0, 1, 0] - half, slope_y)
        bend_y = south + north
        courant_y = 0.25 * dt * (v - 1.0)
        if courant_y > 0.0:
            face_y = half[0, -1, 0] + (1.0 - courant_y) * (north[0, -1, 0] - courant_y * bend_y[0, -1, 0])
        else:
            face_y = half + (1.0 + courant_y) * (south + courant_y * bend_y)
        air_y = 0.5 * courant_y * (mass[0, -1, 0] + mass)
        flux_y = air_y * face_y
        out = (half * weight_half + flux_y - flux_y[0, 1, 0]) / (weight_half + air_y - air_y[0, 1, 0])
