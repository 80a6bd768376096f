"""A seeded sequence of PSyclone's transformations. None is forced."""

from collections.abc import Iterator
from typing import Any

from psyclone.psyir.backend.fortran import FortranWriter
from psyclone.psyir.frontend.fortran import FortranReader
from psyclone.psyir.transformations import TransformationError

from plumbline.adapters import seeding
from plumbline.adapters.fortran.families import PLACES, Offer, Step, module_of

# These stay last: nothing checks that a loop is still parallel after a later change.
DIRECTIVES = ["openmp", "omp-target", "acc-loops", "acc-kernels"]

READ = """\
import psyclone.transformations
from psyclone.psyir import nodes, transformations
from psyclone.psyir.backend.fortran import FortranWriter
from psyclone.psyir.frontend.fortran import FortranReader

tree = FortranReader().psyir_from_source(SOURCE)"""
DECLINED = "try:\n    {}\nexcept transformations.TransformationError:\n    pass  # But it has changed the tree."


def as_python(step: Step, tree: Any) -> str:
    def position(node: Any) -> int:
        return next(n for n, other in enumerate(tree.walk(type(node))) if other is node)

    def listed(values: dict[str, Any]) -> list[str]:
        return [f"{key}={value!r}" for key, value in values.items()]

    targets = [f"tree.walk(nodes.{type(node).__name__})[{position(node)}]" for node in step.targets]
    module = module_of(step.transformation).__name__.removeprefix("psyclone.psyir.")
    made = f"{module}.{step.transformation}({', '.join(listed(step.settings))})"
    return f"{made}.apply({', '.join(targets + listed(step.arguments))})"


def is_in(tree: Any, node: Any) -> bool:
    """An earlier step may have replaced it by a copy."""
    while node.parent and any(child is node for child in node.parent.children):
        node = node.parent
    return node is tree


def steps(tree: Any, families: list[str], seed: int, may_regroup: bool) -> Iterator[Step]:
    order = seeding.in_order([name for name in families if name not in DIRECTIVES], seed)
    for name in (*order, *(name for name in families if name in DIRECTIVES)):
        rng = seeding.generator_for(name, seed)
        for step in PLACES[name](Offer(tree, rng, seed == 0, may_regroup)):
            if all(is_in(tree, node) for node in step.targets) and (
                step.is_needed or not seeding.leaves_out(rng, seed)
            ):
                yield step


def is_taken(step: Step) -> bool:
    transformation = getattr(module_of(step.transformation), step.transformation)(**step.settings)
    try:
        transformation.apply(*step.targets, **step.arguments)
    except TransformationError:
        return False
    return True


def take_and_record(step: Step, tree: Any, script: list[str]) -> None:
    before = tree.view(colour=False)
    script.append(as_python(step, tree))
    if not is_taken(step):
        declined = script.pop()
        script += [DECLINED.format(declined)] * (tree.view(colour=False) != before)


def transform(source: str, families: list[str], seed: int, may_regroup: bool, script: list[str] | None) -> str:
    """`script` gets Python for each step, also for one that raises."""
    lines = [] if script is None else script
    lines.append(READ)
    tree = FortranReader().psyir_from_source(source)
    for step in steps(tree, families, seed, may_regroup):
        is_taken(step) if script is None else take_and_record(step, tree, script)
    lines.append("code = FortranWriter()(tree)")
    return str(FortranWriter()(tree))
