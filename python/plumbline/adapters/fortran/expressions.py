"""Fortran expressions. Every operation has its parentheses, since Fortran may regroup what lacks them."""

import math
from collections.abc import Callable

from plumbline.adapters.job import Node, unsupported
from plumbline.adapters.tree import constant_of, is_float, is_least_integer

KINDS = {"int8": "i1", "int16": "i2", "int32": "i4", "int64": "i8", "float32": "r4", "float64": "r8"}
KIND_DECLARATION = "integer, parameter :: i1 = 1, i2 = 2, i4 = 4, i8 = 8, r4 = 4, r8 = 8"

INTRINSICS = {"abs", "sqrt", "exp", "log", "log10", "gamma", "erf", "erfc", "min", "max"}
INTRINSICS |= {prefix + name for prefix in ("", "a") for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
TEMPLATES = {
    **{op: f"({{0}} {op} {{1}})" for op in ("+", "-", "*", "/", "**", "<", "<=", ">", ">=", "==")},
    "!=": "({0} /= {1})",
    "and": "({0} .and. {1})",
    "or": "({0} .or. {1})",
    "not": "(.not. {0})",
    "negate": "(-{0})",
    "%": "modulo({0}, {1})",
    "select": "merge({1}, {2}, {0})",
    "isnan": "({0} /= {0})",
    "isinf": "(abs({0}) > huge(1.0_{kind}))",
    "isfinite": "(abs({0}) <= huge(1.0_{kind}))",
    # FLOOR and CEILING would give integers.
    "trunc": "aint({0})",
    "floor": "merge(aint({0}) - 1.0_{kind}, aint({0}), aint({0}) > {0})",
    "ceil": "merge(aint({0}) + 1.0_{kind}, aint({0}), aint({0}) < {0})",
    "round_away_from_zero": "anint({0})",
    "round": "merge(2.0_{kind} * anint({0} / 2.0_{kind}), anint({0}), abs({0} - aint({0})) == 0.5_{kind})",
}


def declared(type_name: str) -> str:
    return (
        "logical" if type_name == "bool" else f"{'real' if is_float(type_name) else 'integer'}(kind={KINDS[type_name]})"
    )


def number(value: float | str, type_name: str) -> str:
    if type_name == "bool":
        return ".true." if value else ".false."
    if is_least_integer(value, type_name):
        return f"({number(int(value) + 1, type_name)} - {number(1, type_name)})"
    kind, real = KINDS[type_name], float(value)
    if math.isfinite(real):
        text = f"{abs(real)!r}_{kind}" if is_float(type_name) else f"{abs(int(value))}_{kind}"
    else:
        text = f"real({'nan' if math.isnan(real) else 'infinity'}, kind={kind})"
    return f"(-{text})" if math.copysign(1, real) < 0 else text


def converted(text: str, source: str, target: str) -> str:
    if source == target:
        return text
    if source == "bool":
        return f"merge({number(1, target)}, {number(0, target)}, {text})"
    if target == "bool":
        return f"({text} /= {number(0, source)})"
    return f"{'real' if is_float(target) else 'int'}({text}, kind={KINDS[target]})"


def spell(expr: Node, leaf: Callable[[Node], str | None], strict: bool) -> str:
    """`leaf` spells reads and `K`, and may spell any other expression."""
    op, type_name = expr["op"], expr["type"]
    if (own := leaf(expr)) is not None:
        return own
    if op == "literal":
        return number(expr["value"], type_name)
    operands = [spell(operand, leaf, strict) for operand in expr["operands"]]
    last = expr["operands"][-1]
    if op == "cast":
        return converted(operands[0], last["type"], type_name)
    if op in ("floor", "ceil", "trunc") and not is_float(type_name):
        return operands[0]
    if op == "**" and last["op"] == "cast" and not strict and (whole := constant_of(last["operands"][0])) is not None:
        operands[1] = number(whole, "int32") if abs(whole) <= 1024 else operands[1]
    if last["type"] == "bool" and op in ("<", "<=", ">", ">=", "==", "!="):
        operands = [converted(operand, "bool", "int32") for operand in operands]
    if op in INTRINSICS:
        return f"{op}({', '.join(operands)})"
    if op not in TEMPLATES:
        raise unsupported(f"Fortran has no `{op}`")
    return TEMPLATES[op].format(*operands, kind=KINDS.get(last["type"]))
