"""Expressions of the field view, which converts nothing by itself."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from plumbline.adapters.job import Node, unsupported
from plumbline.adapters.tree import constant_of, is_float, is_least_integer

INFIX = {"+", "-", "*", "/", "**", "<", "<=", ">", ">=", "==", "!="}
SAME_NAME = {"abs", "floor", "ceil", "trunc", "isnan", "isinf", "isfinite", "sqrt", "cbrt", "exp", "log", "gamma"}
SAME_NAME |= {"sin", "cos", "tan", "sinh", "cosh", "tanh"}
FUNCTIONS = {"min": "minimum", "max": "maximum", **{name: name for name in SAME_NAME}}
FUNCTIONS |= {f"a{name}": f"arc{name}" for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")}
BUILTINS = sorted({*FUNCTIONS.values(), "astype", "broadcast", "fmod", "where", "neighbor_sum", "min_over", "max_over"})
BUILTINS += ["float32", "float64", "int8", "int16", "int32", "int64"]


@dataclass(frozen=True)
class Value:
    text: str
    axes: frozenset[str] = frozenset()  # A scalar has none.


def number(value: float | str, type_name: str) -> Value:
    if type_name == "bool":
        return Value(str(bool(value)))
    if is_least_integer(value, type_name):
        return combined("({} - {})", number(int(value) + 1, type_name), number(1, type_name))
    if not math.isfinite(float(value)):
        return Value(f'{type_name}("{value}")')
    text = repr(abs(value if isinstance(value, (int, float)) else 0))
    spelled = text if type_name in ("float64", "int32") else f"{type_name}({text})"
    return Value(f"(-{spelled})" if math.copysign(1, float(value)) < 0 else spelled)


def combined(template: str, *operands: Value) -> Value:
    return Value(
        template.format(*(each.text for each in operands)), frozenset().union(*(each.axes for each in operands))
    )


class Expressions:
    def __init__(self, leaf: Callable[[Node], Value], name: Callable[[Value], Value], axes: tuple[str, ...]) -> None:
        """`name` gives a value a variable. `axes` are those of a whole field; in a scan, values have none."""
        self.leaf, self.name, self.axes = leaf, name, axes

    def whole(self, value: Value) -> Value:
        if value.axes >= set(self.axes):
            return value
        return Value(f"broadcast({value.text}, ({', '.join(self.axes)}))", frozenset(self.axes))

    def select(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        if not self.axes:
            return combined("({1} if {0} else {2})", condition, if_true, if_false)
        return combined("where({}, {}, {})", condition if condition.axes else self.whole(condition), if_true, if_false)

    def negation(self, value: Value) -> Value:
        return combined("(~{})" if value.axes else "(not {})", value)

    def __call__(self, expr: Node) -> Value:
        op, type_name = expr["op"], expr["type"]
        if op == "literal":
            return number(expr["value"], type_name)
        if (constant := constant_of(expr)) is not None:
            return number(constant, type_name)
        if op in ("read", "level"):
            return self.leaf(expr)
        operands = [self(operand) for operand in expr["operands"]]
        if op == "select":
            return self.select(*operands)
        if op == "not":
            return self.negation(*operands)
        if op == "%":
            return self.remainder(self.name(operands[0]), self.name(operands[1]), type_name)
        if expr["operands"][0]["type"] == "bool" and op in INFIX:
            operands = [combined("astype({}, int32)", operand) for operand in operands]
        return combined(self.template(op, type_name), *operands)

    @staticmethod
    def template(op: str, type_name: str) -> str:
        if op in ("floor", "ceil", "trunc") and not is_float(type_name):
            return "{}"
        if op in INFIX or op in ("and", "or"):
            return "({} " + {"and": "&", "or": "|"}.get(op, op) + " {})"
        if op in FUNCTIONS:
            return FUNCTIONS[op] + ("({}, {})" if op in ("min", "max") else "({})")
        if op in ("cast", "negate"):
            return f"astype({{}}, {type_name})" if op == "cast" else "(-{})"
        raise unsupported(f"gt4py.next has no `{op}`")

    def remainder(self, a: Value, b: Value, type_name: str) -> Value:
        """With the divisor's sign, whichever sign the backend's own has."""
        zero = number(0.0 if is_float(type_name) else 0, type_name)
        rest = self.name(combined("fmod({}, {})" if is_float(type_name) else "({} % {})", a, b))
        is_opposite = combined("((({0} < {2}) & ({1} > {2})) | (({0} > {2}) & ({1} < {2})))", rest, b, zero)
        moved = self.select(is_opposite, combined("({} + {})", rest, b), rest)
        if not is_float(type_name):
            return moved
        signed_zero = self.select(combined("({} < {})", b, zero), number(-0.0, type_name), zero)
        return self.select(combined("({} == {})", rest, zero), signed_zero, moved)
