"""PSyclone's transformations that check their own safety, and the places at which each is offered."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import psyclone.transformations
from psyclone.psyir import nodes, symbols, transformations


@dataclass
class Step:
    transformation: str
    targets: list[Any]
    arguments: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)
    is_needed: bool = False  # It completes the step before it.


@dataclass
class Offer:
    tree: Any
    rng: random.Random
    is_everywhere: bool
    may_regroup: bool  # Whether a loop's sum of reals may be taken in another order.


Places = Callable[[Offer], Iterator[Step]]


def module_of(transformation: str) -> Any:
    """PSyclone is moving its transformations from one module to the other."""
    return transformations if hasattr(transformations, transformation) else psyclone.transformations


def on_each(kind: type, transformation: str) -> Places:
    return lambda offer: (Step(transformation, [node]) for node in offer.tree.walk(kind))


def on_intrinsics(**by_name: str) -> Places:
    def places(offer: Offer) -> Iterator[Step]:
        for call in offer.tree.walk(nodes.IntrinsicCall):
            if call.intrinsic.name in by_name:
                yield Step(by_name[call.intrinsic.name], [call])

    return places


def inline(offer: Offer) -> Iterator[Step]:
    for call in offer.tree.walk(nodes.Call):
        if not isinstance(call, nodes.IntrinsicCall):
            yield Step("InlineTrans", [call])


def ranges(offer: Offer) -> Iterator[Step]:
    for reference in offer.tree.walk(nodes.Reference):
        if type(reference) is nodes.Reference and reference.symbol.is_array:
            yield Step("Reference2ArrayRangeTrans", [reference])


def arrays(offer: Offer) -> Iterator[Step]:
    for assignment in offer.tree.walk(nodes.Assignment):
        if assignment.is_array_assignment:
            yield Step("ArrayAssignment2LoopsTrans", [assignment])


def is_only_a_counter(symbol: Any, routine: Any) -> bool:
    """Whether it is a local that is named only inside loops that count with it."""

    def is_counted(node: Any) -> bool:
        loop = node.ancestor(nodes.Loop)
        return bool(loop) and (loop.variable is symbol or is_counted(loop))

    unread = [block for block in routine.walk(nodes.CodeBlock) if symbol.name.lower() in block.debug_string().lower()]
    references = [each for each in routine.walk(nodes.Reference) if each.symbol is symbol]
    return bool(symbol.is_automatic) and all(map(is_counted, references + unread))


def fuse(offer: Offer) -> Iterator[Step]:
    """Each loop with the one before it, which may have grown by then; outer loops first.

    PSyclone's manual leaves it to the user that the second loop's counter is not needed afterwards.
    """
    for loop in offer.tree.walk(nodes.Loop):
        if loop.position > 0 and isinstance(before := loop.siblings[loop.position - 1], nodes.Loop):
            if before.variable is loop.variable or is_only_a_counter(loop.variable, loop.ancestor(nodes.Routine)):
                yield Step("LoopFuseTrans", [before, loop])


def hoist(offer: Offer) -> Iterator[Step]:
    for assignment in offer.tree.walk(nodes.Assignment):
        for _ in range(2):
            if isinstance(assignment.parent.parent, nodes.Loop):
                yield Step("HoistTrans", [assignment])


def scalarise(offer: Offer) -> Iterator[Step]:
    for loop in offer.tree.walk(nodes.Loop):
        if len(loop.loop_body.children) > 1:
            yield Step("ScalarisationTrans", [loop])


def chunk(offer: Offer) -> Iterator[Step]:
    """Mostly only some, since a chunked loop is seldom fused or run in parallel."""
    for loop in offer.tree.walk(nodes.Loop):
        if offer.is_everywhere or offer.rng.random() < 0.3:
            yield Step("ChunkLoopTrans", [loop], {"chunksize": offer.rng.choice([2, 3, 4])})


def serial_loops(offer: Offer) -> Iterator[Any]:
    """A pure procedure may hold no directive."""
    for loop in offer.tree.walk(nodes.Loop):
        routine = loop.ancestor(nodes.Routine).symbol
        if not loop.ancestor(nodes.Directive) and not routine.is_pure and not routine.is_elemental:
            yield loop


def accumulates_reals(loop: Any) -> bool:
    exact = (symbols.ScalarType.Intrinsic.INTEGER, symbols.ScalarType.Intrinsic.BOOLEAN)
    return any(
        isinstance(each.rhs, nodes.Operation)
        and not isinstance(each.lhs, nodes.ArrayReference)
        and getattr(each.lhs.datatype, "intrinsic", None) not in exact
        and each.lhs in each.rhs.walk(nodes.Reference)
        for each in loop.walk(nodes.Assignment)
    )


def openmp(offer: Offer) -> Iterator[Step]:
    for loop in serial_loops(offer):
        reductions = offer.may_regroup or not accumulates_reals(loop)
        yield Step("OMPLoopTrans", [loop], {"enable_reductions": reductions}, {"omp_directive": "paralleldo"})


def in_region(region: str, transformation: str, **settings: str) -> Places:
    """A region's transformation checks no dependences, so it encloses only a loop that the other found parallel."""

    def places(offer: Offer) -> Iterator[Step]:
        for loop in serial_loops(offer):
            try:
                getattr(module_of(region), region)().validate(loop)
            except transformations.TransformationError:
                continue
            yield Step(transformation, [loop], settings=settings)
            if directive := loop.ancestor(nodes.Directive):
                yield Step(region, [directive], is_needed=True)

    return places


def acc_kernels(offer: Offer) -> Iterator[Step]:
    for loop in serial_loops(offer):
        yield Step("ACCKernelsTrans", [loop])


PLACES: dict[str, Places] = {
    "inline": inline,
    "literals": on_each(nodes.Routine, "ReplaceReferenceByLiteralTrans"),
    "returns": on_each(nodes.Routine, "FoldConditionalReturnExpressionsTrans"),
    "ranges": ranges,
    "matmul": on_intrinsics(MATMUL="Matmul2CodeTrans"),
    "dot-product": on_intrinsics(DOT_PRODUCT="DotProduct2CodeTrans"),
    "arrays": arrays,
    "intrinsics": on_intrinsics(
        SUM="Sum2LoopTrans", PRODUCT="Product2LoopTrans", MINVAL="Minval2LoopTrans", MAXVAL="Maxval2LoopTrans"
    ),
    "abs": on_intrinsics(ABS="Abs2CodeTrans"),
    "sign": on_intrinsics(SIGN="Sign2CodeTrans"),
    "min-max": on_intrinsics(MIN="Min2CodeTrans", MAX="Max2CodeTrans"),
    "induction": on_each(nodes.Loop, "ReplaceInductionVariablesTrans"),
    "fuse": fuse,
    "hoist": hoist,
    "loop-bounds": on_each(nodes.Loop, "HoistLoopBoundExprTrans"),
    "scalarise": scalarise,
    "chunk": chunk,
    "local-arrays": on_each(nodes.Routine, "HoistLocalArraysTrans"),
    "openmp": openmp,
    "omp-target": in_region("OMPTargetTrans", "OMPLoopTrans", omp_directive="teamsdistributeparalleldo"),
    "acc-loops": in_region("ACCParallelTrans", "ACCLoopTrans"),
    "acc-kernels": acc_kernels,
}
