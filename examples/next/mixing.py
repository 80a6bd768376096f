"""Mixes a tracer between the cells of a mesh, and then lets it settle down each column."""

import gt4py.next as gtx
from gt4py.next import float64, int32, neighbor_sum

Cell = gtx.Dimension("Cell")
K = gtx.Dimension("K", kind=gtx.DimensionKind.VERTICAL)
C2CDim = gtx.Dimension("C2C", kind=gtx.DimensionKind.LOCAL)
C2C = gtx.FieldOffset("C2C", source=Cell, target=(Cell, C2CDim))

CellK = gtx.Field[gtx.Dims[Cell, K], float64]
PerNeighbour = gtx.Field[gtx.Dims[Cell, C2CDim], float64]


@gtx.scan_operator(axis=K, forward=True, init=(0.0, 0.0))
def settle(above: tuple[float64, float64], q: float64, share: float64) -> tuple[float64, float64]:
    held = q + above[1]
    return held - share * held, share * held


@gtx.field_operator
def mix(q: CellK, weight: PerNeighbour, share: float64) -> CellK:
    mixed = q + 0.1 * neighbor_sum(weight * (q(C2C) - q), axis=C2CDim)
    kept, _ = settle(mixed, share)
    return kept


@gtx.program
def step(q: CellK, weight: PerNeighbour, share: float64, after: CellK, cells: int32, levels: int32):
    mix(q, weight, share, out=after, domain={Cell: (0, cells), K: (0, levels)})
