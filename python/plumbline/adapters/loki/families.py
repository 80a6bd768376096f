"""Loki's transformations that are meant to keep the meaning, as Python. A run and a finding's script share the text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from plumbline.adapters import seeding

READ = """\
from loki import Dimension, Sourcefile, transformations

source = Sourcefile.from_source(SOURCE)
routines = source.all_subroutines
for unit in (*source.modules, *source.routines):
    unit.enrich((*source.modules, *source.routines), recurse=True)"""
WRITE = 'code = source.to_fortran() + "\\n"'
# Unless they are listed, Loki also tries to inline intrinsics. It would never finish with a recursive one.
FUNCTIONS = "[f for f in routines if f.is_function and 'recursive' not in str(f.prefix).lower()]"


@dataclass(frozen=True)
class Family:
    summary: str
    function: str
    pragma: str = ""  # Loki checks no dependences for these: the comment is the author's promise.
    adds_routines: bool = False
    more: str = ""  # Further arguments.
    regroups: bool = False  # It puts real expressions through `simplify`, which multiplies brackets out.


FAMILIES = {
    "fusion": Family("loops that `!$loki loop-fusion` marks are fused", "do_loop_fusion", "loop-fusion"),
    "fission": Family("loops are split at `!$loki loop-fission`", "do_loop_fission", "loop-fission"),
    "interchange": Family("loops swap at `!$loki loop-interchange`", "do_loop_interchange", "loop-interchange"),
    "unroll": Family("loops that `!$loki loop-unroll` marks are unrolled", "do_loop_unroll", "loop-unroll"),
    "outline": Family(
        "a `!$loki outline` region becomes a subroutine", "extract.outline_pragma_regions", "outline", True
    ),
    "merge-associates": Family("nested ASSOCIATE blocks are merged", "do_merge_associates"),
    "associates": Family("ASSOCIATE names give way to their selectors", "do_resolve_associates"),
    "sequence": Family("an element that is passed for an array becomes a section", "do_resolve_sequence_association"),
    "marked": Family("calls that `!$loki inline` marks are inlined", "inline_marked_subroutines", "inline"),
    "statement-functions": Family("statement functions are inlined", "inline_statement_functions"),
    "internal": Family("internal procedures are inlined", "inline_internal_procedures"),
    "extract": Family(
        "internal procedures move out of their host", "extract.extract_internal_procedures", adds_routines=True
    ),
    "elemental": Family("elemental functions are inlined", "inline_elemental_functions"),
    "functions": Family("the source's functions are inlined", "inline_functions", more=f", functions={FUNCTIONS}"),
    "constants": Family("other scopes' parameters give way to their values", "inline_constant_parameters"),
    "add-colons": Family("whole arrays are written as sections", "add_explicit_array_dimensions"),
    "remove-colons": Family("sections of everything are written as whole arrays", "remove_explicit_array_dimensions"),
    "vectors": Family("array assignments and WHERE become loops", "resolve_vector_notation"),
    "lower-bounds": Family("arrays are shifted to start at 1", "normalize_array_shape_and_access"),
    "propagation": Family("constants are propagated", "do_constant_propagation", regroups=True),
    "dead-code": Family("branches that cannot run are removed", "do_remove_dead_code", regroups=True),
    "unused": Family("local arrays that are not used are removed", "do_remove_unused_vars"),
}
# A promise is about the loops as they were written, so these come before anything else changes them.
PROMISED = ["fusion", "fission", "interchange"]


def is_wanted(name: str, text: str) -> bool:
    pragma = FAMILIES[name].pragma
    return not pragma or bool(re.search(rf"!\$loki\s+{pragma}", text, re.IGNORECASE))


def fits(name: str, routine: Any) -> bool:
    if FAMILIES[name].adds_routines and not routine.parent:  # Outside a module, a new routine would have no interface.
        return False
    return name != "extract" or bool(routine.members)


def statement(family: Family, number: int) -> str:
    call = f"transformations.{family.function}(routines[{number}]{family.more})"
    if not family.adds_routines:
        return call
    return f"routines[{number}].parent.contains.append({call})"


def steps(text: str, routines: list[Any], names: list[str], seed: int) -> Iterator[str]:
    order = [name for name in names if name in PROMISED]
    order += seeding.in_order([name for name in names if name not in PROMISED], seed)
    for name in (name for name in order if is_wanted(name, text)):
        family, rng = FAMILIES[name], seeding.generator_for(name, seed)
        for number, routine in enumerate(routines):
            if not seeding.leaves_out(rng, seed) and fits(name, routine):
                yield statement(family, number)


def single_column_steps(number: int, options: dict[str, str]) -> list[str]:
    names = {key: options[key] for key in ("index", "size", "lower", "upper")}
    return [
        f"horizontal = Dimension('horizontal', **{names!r})",
        "blocks = Dimension('blocks', index='ibl', size='ngpblks')",
        "pipeline = transformations.SCCVVectorPipeline(horizontal=horizontal, block_dim=blocks, directive='openacc')",
        f"pipeline.apply(routines[{number}], role='kernel')",
    ]
