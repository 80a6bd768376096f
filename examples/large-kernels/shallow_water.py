"""One step of the shallow-water equations on a C grid, in vector-invariant form, with Smagorinsky damping."""

import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, PARALLEL, computation, interval, sqrt

Field = gtscript.Field[np.float64]
Surface = gtscript.Field[IJ, np.float64]
GRAVITY = 9.8


@gtscript.stencil(backend="numpy")
def shallow_water(
    u: Field,
    v: Field,
    h: Field,
    dx: Surface,
    dy: Surface,
    coriolis: Surface,
    ground: Surface,
    u_new: Field,
    v_new: Field,
    h_new: Field,
    dt: np.float64,
):
    with computation(PARALLEL), interval(...):
        step = 0.01 * dt
        per_area = 1.0 / (dx * dy)
        depth_u = 0.5 * (h[-1, 0, 0] + h)
        depth_v = 0.5 * (h[0, -1, 0] + h)
        flow_u = depth_u * u * dy
        flow_v = depth_v * v * dx
        along_u = u * dx
        along_v = v * dy
        vorticity = (along_v - along_v[-1, 0, 0] - along_u + along_u[0, -1, 0]) * per_area
        depth_corner = 0.5 * (depth_u + depth_u[0, -1, 0])
        potential = (vorticity + coriolis) / depth_corner
        kinetic = 0.25 * (u * u + u[1, 0, 0] * u[1, 0, 0] + v * v + v[0, 1, 0] * v[0, 1, 0])
        bernoulli = kinetic + GRAVITY * (h + ground)

        stretch_x = (u[1, 0, 0] - u) * dy
        stretch_y = (v[0, 1, 0] - v) * dx
        divergence = (stretch_x + stretch_y) * per_area
        tension = (stretch_x - stretch_y) * per_area
        shear = (along_v - along_v[-1, 0, 0] + along_u - along_u[0, -1, 0]) * per_area
        viscosity = min(0.02 + 0.1 * sqrt(0.01 + tension * tension + shear * shear), 0.3)
        damping = viscosity * divergence

        turn_u = potential * (flow_v + flow_v[-1, 0, 0])
        turn_v = potential * (flow_u + flow_u[0, -1, 0])
        force_u = 0.25 * (turn_u + turn_u[0, 1, 0]) - (bernoulli - bernoulli[-1, 0, 0])
        force_v = -0.25 * (turn_v + turn_v[1, 0, 0]) - (bernoulli - bernoulli[0, -1, 0])
        force_u += damping - damping[-1, 0, 0]
        force_v += damping - damping[0, -1, 0]
        outflow = flow_u[1, 0, 0] - flow_u + flow_v[0, 1, 0] - flow_v
        u_new = u + step * force_u * dy * per_area
        v_new = v + step * force_v * dx * per_area
        h_new = h - step * outflow * per_area
