"""Pointwise arithmetic and whole-field reductions as an LFRic algorithm that invokes built-ins."""

import math
from dataclasses import dataclass

from plumbline.adapters.fortran.routine import nested
from plumbline.adapters.job import Job, Node, unsupported
from plumbline.adapters.tree import constant_of, safe_names

WORDS = {"+": "plus", "-": "minus", "*": "times", "/": "divideby"}
# Built-ins that overwrite their field X, by the name of the one that does not.
IN_PLACE = {"X_plus_Y", "a_plus_X", "aX_plus_Y", "X_plus_bY", "aX_plus_bY", "X_minus_Y", "a_minus_X", "X_minus_a"}
IN_PLACE |= {"X_minus_bY", "X_times_Y", "a_times_X", "X_divideby_Y", "X_divideby_a", "a_divideby_X", "max_aX", "min_aX"}


@dataclass(frozen=True)
class Operand:
    text: str
    is_field: bool


class Algorithm:
    def __init__(self, job: Job) -> None:
        if any(field["written"] and field["type"] != "float64" for field in job.parameters.values()):
            raise unsupported("the built-ins that are used write only float64")
        self.described, self.names = job.fields, safe_names(job.fields)
        self.fields = [self.names[name] for name, field in job.fields.items() if field["axes"]]
        self.scalars = [self.names[name] for name, field in job.fields.items() if not field["axes"]]
        self.invokes: list[list[str]] = [[]]
        self.reduced: set[str] = set()  # In the last invoke.
        for computation in job.program["computations"]:
            for block in computation["blocks"]:
                for statement in block["body"]:
                    self.add(statement)

    def text(self) -> str:
        declarations = ["use constants_mod, only: r_def", "use field_mod, only: field_type"]
        declarations += [f"type(field_type), intent(inout) :: {name}" for name in self.fields]
        declarations += [f"real(r_def), intent(inout) :: {name}" for name in self.scalars]
        calls = [
            line for calls in self.invokes if calls for line in nested("call invoke( &", self.continued(calls), ")")
        ]
        routine = nested(
            f"subroutine algorithm({', '.join(self.fields + self.scalars)})", declarations + calls, "end subroutine"
        )
        return "\n".join(["module algorithm_mod", "contains", *routine, "end module", ""])

    @staticmethod
    def continued(calls: list[str]) -> list[str]:
        return [f"{call}, &" for call in calls[:-1]] + [f"{calls[-1]} &"]

    def add(self, statement: Node) -> None:
        if statement["kind"] == "assign":
            self.store(self.names[statement["target"]["field"]], statement["value"])
            return
        value, targets = statement["value"], [self.names[name] for name in statement["targets"]]
        if statement["op"] == "reduce_sum" and value["op"] == "*":
            x, y = (self.field(self.operand(each)).text for each in value["operands"])
            calls = [("X_innerproduct_X", [x])] if x == y else [("X_innerproduct_Y", [x, y])]
        else:
            whole = self.field(self.operand(value)).text
            calls = [("sum_X" if op == "sum" else f"{op}val_X", [whole]) for op in statement["op"].split("_")[1:]]
        for target, (name, arguments) in zip(targets, calls):
            # An invoke may not both read a scalar and reduce to it.
            if any(target in call for call in self.invokes[-1]):
                self.invokes.append([])
            self.emit(name, target, *arguments)
            self.reduced.add(target)

    def emit(self, name: str, *arguments: str) -> None:
        if self.reduced & set(arguments[1:]):
            self.invokes.append([])
            self.reduced.clear()
        self.invokes[-1].append(f"{name}({', '.join(arguments)})")

    def spare(self) -> Operand:
        self.fields.append(f"spare{len(self.fields)}")
        return Operand(self.fields[-1], True)

    def copy(self, operand: Operand) -> Operand:
        spare = self.spare()
        self.emit("setval_X" if operand.is_field else "setval_c", spare.text, operand.text)
        return spare

    def field(self, operand: Operand) -> Operand:
        return operand if operand.is_field else self.copy(operand)

    def leaf(self, expr: Node) -> Operand | None:
        if expr["op"] == "read":
            name = expr["access"]["field"]
            return Operand(self.names[name], bool(self.described[name]["axes"]))
        value = constant_of(expr["operands"][0]) if expr["op"] == "cast" else expr.get("value")
        if value is not None and not math.isfinite(float(value)):
            raise unsupported("an invoke has no literal for a number that is not finite")
        return None if value is None else Operand(f"{float(value)!r}_r_def", False)

    def operand(self, expr: Node) -> Operand:
        if leaf := self.leaf(expr):
            return leaf
        spare = self.spare()
        self.store(spare.text, expr)
        return spare

    def store(self, target: str, expr: Node) -> None:
        if leaf := self.leaf(expr):
            if leaf.text != target:
                self.emit("setval_X" if leaf.is_field else "setval_c", target, leaf.text)
            return
        if expr["op"] == "**":
            return self.power(target, *expr["operands"])
        name, operands = self.built_in(expr)
        # No built-in takes one field twice.
        operands = [
            self.copy(each) if each.is_field and each in operands[:n] else each for n, each in enumerate(operands)
        ]
        texts = [each.text for each in operands]
        if name in IN_PLACE and next(each.text for each in operands if each.is_field) == target:
            self.emit(f"inc_{name}", *texts)
        else:
            self.emit(name, target, *(self.copy(each).text if each.text == target else each.text for each in operands))

    def power(self, target: str, base: Node, exponent: Node) -> None:
        power = self.leaf(exponent)
        if not power or power.is_field:
            raise unsupported("LFRic has no built-in that raises a field to a field")
        self.store(target, base)
        whole = constant_of(exponent["operands"][0]) if exponent["op"] == "cast" else None
        self.emit(
            *(("inc_X_powreal_a", target, power.text) if whole is None else ("inc_X_powint_n", target, str(whole)))
        )

    def term(self, expr: Node, may_scale: bool) -> list[Operand]:
        """A scalar and a field if it is their product, else itself."""
        for factor, other in (expr["operands"], expr["operands"][::-1]) if may_scale and expr["op"] == "*" else ():
            if (scalar := self.leaf(factor)) and not scalar.is_field:
                return [scalar, self.field(self.operand(other))]
        return [self.operand(expr)]

    def built_in(self, expr: Node) -> tuple[str, list[Operand]]:
        op, operands = expr["op"], expr["operands"]
        if op in ("negate", "abs"):
            x = self.field(self.operand(operands[0]))
            if op == "negate":
                return "a_times_X", [Operand("-1.0_r_def", False), x]
            self.emit("sign_X", (sign := self.spare()).text, "1.0_r_def", x.text)
            return "X_times_Y", [x, sign]
        if op not in (*WORDS, "min", "max"):
            raise unsupported(f"LFRic has no built-in for `{op}`")
        left = self.term(operands[0], op in "+-")
        # Nor does one take a scalar twice, and only the subtraction has a form for X and bY.
        may_scale = op in "+-" and (len(left) == 2 or op == "-")
        right = self.term(
            operands[1], may_scale and not any(self.leaf(each) == left[0] for each in operands[1]["operands"])
        )
        if len(left) + len(right) > 2:
            name = f"{'aX' if len(left) == 2 else 'X'}_{WORDS[op]}_{'bY' if len(right) == 2 else 'Y'}"
            return name, [*left[:-1], self.field(left[-1]), *right[:-1], self.field(right[-1])]
        return self.binary(op, left[0], right[0])

    def binary(self, op: str, x: Operand, y: Operand) -> tuple[str, list[Operand]]:
        x = x if y.is_field else self.field(x)
        if x.is_field and y.is_field:
            if op not in WORDS:
                raise unsupported(f"LFRic has no built-in for the `{op}` of two fields")
            return f"X_{WORDS[op]}_Y", [x, y]
        if x.is_field and op in "-/":
            return f"X_{WORDS[op]}_a", [x, y]
        return f"a_{WORDS[op]}_X" if op in WORDS else f"{op}_aX", [y, x] if x.is_field else [x, y]
