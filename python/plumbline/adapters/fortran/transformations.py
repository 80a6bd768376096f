"""A seeded sequence of the transformations that check their own safety. None is forced."""

import random
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from psyclone.psyir import nodes, transformations
from psyclone.psyir.backend.fortran import FortranWriter
from psyclone.psyir.frontend.fortran import FortranReader

REDUCTIONS = {"SUM": "Sum2LoopTrans", "MINVAL": "Minval2LoopTrans", "MAXVAL": "Maxval2LoopTrans"}


@dataclass
class Step:
    transformation: str
    targets: list[Any]
    arguments: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


def arrays(tree: Any, rng: random.Random) -> Iterator[Step]:
    for assignment in tree.walk(nodes.Assignment):
        if assignment.is_array_assignment:
            yield Step("ArrayAssignment2LoopsTrans", [assignment])


def intrinsics(tree: Any, rng: random.Random) -> Iterator[Step]:
    for call in tree.walk(nodes.IntrinsicCall):
        if call.intrinsic.name in REDUCTIONS and call.root is tree:
            yield Step(REDUCTIONS[call.intrinsic.name], [call])


def fuse(tree: Any, rng: random.Random) -> Iterator[Step]:
    """Each loop with the one before it, which may have grown by then; outer loops first."""
    for loop in tree.walk(nodes.Loop):
        if loop.position > 0 and isinstance(before := loop.siblings[loop.position - 1], nodes.Loop):
            yield Step("LoopFuseTrans", [before, loop])


def hoist(tree: Any, rng: random.Random) -> Iterator[Step]:
    for assignment in tree.walk(nodes.Assignment):
        for _ in range(2):
            if isinstance(assignment.parent.parent, nodes.Loop):
                yield Step("HoistTrans", [assignment])


def scalarise(tree: Any, rng: random.Random) -> Iterator[Step]:
    for loop in tree.walk(nodes.Loop):
        if len(loop.loop_body.children) > 1:
            yield Step("ScalarisationTrans", [loop])


def chunk(tree: Any, rng: random.Random) -> Iterator[Step]:
    """Only some, since a chunked loop is seldom fused or run in parallel."""
    for loop in tree.walk(nodes.Loop):
        if rng.random() < 0.3:
            yield Step("ChunkLoopTrans", [loop], {"chunksize": rng.choice([2, 3, 4])})


def openmp(tree: Any, rng: random.Random) -> Iterator[Step]:
    for loop in tree.walk(nodes.Loop):
        if not loop.ancestor(nodes.Directive):
            yield Step("OMPLoopTrans", [loop], {"enable_reductions": True}, {"omp_directive": "paralleldo"})


# OpenMP stays last: nothing checks that a loop is still parallel after a later change.
KINDS = {each.__name__: each for each in (arrays, intrinsics, fuse, hoist, scalarise, chunk, openmp)}


def as_python(step: Step, tree: Any) -> str:
    def position(node: Any) -> int:
        return next(n for n, other in enumerate(tree.walk(type(node))) if other is node)

    def listed(values: dict[str, Any]) -> list[str]:
        return [f"{key}={value!r}" for key, value in values.items()]

    targets = [f"tree.walk(nodes.{type(node).__name__})[{position(node)}]" for node in step.targets]
    made = f"transformations.{step.transformation}({', '.join(listed(step.settings))})"
    return f"{made}.apply({', '.join(targets + listed(step.arguments))})"


def transform(source: str, kinds: list[str], seed: int, applied: list[str]) -> str:
    """Seed 0 keeps the order and tries every place. `applied` gets Python for each step, also for one that raises."""
    order = [kind for kind in KINDS if kind != "openmp"]
    if seed:
        random.Random(seed).shuffle(order)
    tree = FortranReader().psyir_from_source(source)
    for kind in (kind for kind in [*order, "openmp"] if kind in kinds):
        rng = random.Random(f"{kind} {seed}")
        for step in KINDS[kind](tree, rng):
            if seed and rng.random() < 0.25:
                continue
            applied.append(as_python(step, tree))
            try:
                getattr(transformations, step.transformation)(**step.settings).apply(*step.targets, **step.arguments)
            except transformations.TransformationError:
                applied.pop()
    return str(FortranWriter()(tree))
