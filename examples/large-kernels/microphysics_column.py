"""Warm rain in scaled units: condensation, conversion and evaporation at each point, then fall through the column."""

import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import FORWARD, IJ, PARALLEL, computation, exp, interval, log, sqrt

Field = gtscript.Field[np.float64]
Surface = gtscript.Field[IJ, np.float64]
LATENT = 0.12


@gtscript.function
def saturation(t, density):
    return 0.9 * exp(2.0 * (t - 1.0) / (t + 1.5)) / density


@gtscript.stencil(backend="numpy")
def microphysics_column(
    t: Field, vapour: Field, cloud: Field, rain: Field, density: Field, dz: Field, fallen: Surface, dt: np.float64
):
    with computation(PARALLEL), interval(...):
        limit = saturation(t, density)
        slope = 5.0 * limit / ((t + 1.5) * (t + 1.5))
        condensed = max((vapour - limit) / (1.0 + LATENT * slope), -cloud)
        vapour -= condensed
        cloud += condensed
        t += LATENT * condensed

        converted = 0.0
        if cloud > 0.7:
            excess = cloud - 0.7
            converted = 0.05 * dt * excess * excess / (0.3 + excess)
        content = density * rain
        logarithm = log(content)
        collected = 0.04 * dt * cloud * exp(0.875 * logarithm)
        moved = min(converted + collected, cloud)
        cloud -= moved
        rain += moved

        limit = saturation(t, density)
        deficit = max(limit - vapour, 0.0)
        ventilation = 1.6 + 1.2 * exp(0.2 * logarithm)
        rate = 0.03 * ventilation * sqrt(content) / (1.0 + 2.0 / limit)
        evaporated = min(dt * rate * deficit, 0.5 * rain)
        rain -= evaporated
        vapour += evaporated
        t -= LATENT * evaporated
        speed = 0.3 * exp(0.14 * logarithm) / sqrt(density)
        kept = 1.0 / (1.0 + dt * speed / dz)
    with computation(FORWARD):
        with interval(0, 1):
            rain *= kept
            flux = density * rain * speed
        with interval(1, -1):
            rain = (rain + dt * flux[0, 0, -1] / (density * dz)) * kept
            flux = density * rain * speed
        with interval(-1, None):
            rain = (rain + dt * flux[0, 0, -1] / (density * dz)) * kept
            fallen += dt * density * rain * speed
