"""Statements in array syntax: sections, WHERE, SUM, MINVAL and MAXVAL."""

from plumbline.adapters.fortran.expressions import converted, spell
from plumbline.adapters.fortran.loops import identity, operators_of
from plumbline.adapters.fortran.routine import Place, Routine, nested, subscripts
from plumbline.adapters.job import Node
from plumbline.adapters.tree import constant_of, place_of, plus, reads_in

INTRINSICS = {"+": "sum", "min": "minval", "max": "maxval"}


class NeedsLoops(Exception):
    pass


class Sections:
    def __init__(self, routine: Routine, place: Place) -> None:
        self.routine, self.place = routine, place

    def top_level(self, statement: Node) -> list[str]:
        """Raises `NeedsLoops`."""
        return self.reduction(statement) if statement["kind"] == "reduce" else self.lines([statement])

    def section(self, access: Node) -> str:
        indices = [constant_of(index) for index in access["indices"]]
        if access["level"] or None in indices:
            raise NeedsLoops
        at = {
            axis: ":".join(self.place.range(axis, by)) if axis in self.place.axes else plus("k", by)
            for axis, by in zip("IJK", access["offset"])
        }
        name = access["field"]
        return self.routine.names[name] + subscripts(
            [at[axis] for axis in self.routine.axes_of(name)] + list(map(str, indices))
        )

    def varying_axes(self, access: Node) -> str:
        return "".join(axis for axis in self.routine.axes_of(access["field"]) if axis in self.place.axes)

    def leaf(self, expr: Node) -> str | None:
        if expr["op"] == "level" or (
            expr["op"] == "read" and self.varying_axes(expr["access"]) not in ("", self.place.axes)
        ):
            raise NeedsLoops
        return self.section(expr["access"]) if expr["op"] == "read" else None

    def spell(self, expr: Node) -> str:
        return spell(expr, self.leaf, self.routine.strict)

    def array(self, expr: Node) -> str:
        if not any(map(self.varying_axes, reads_in(expr))):
            raise NeedsLoops
        return self.spell(expr)

    def lines(self, body: list[Node]) -> list[str]:
        lines = []
        for statement in body:
            if statement["kind"] == "assign":
                lines.append(f"{self.section(statement['target'])} = {self.spell(statement['value'])}")
            elif statement["kind"] == "if":
                lines += nested(
                    f"where ({self.array(statement['condition'])})", self.lines(statement["body"]), "end where"
                )
                if statement["else"]:
                    lines[-1:] = nested("elsewhere", self.lines(statement["else"]), "end where")
            else:
                raise NeedsLoops
        return lines

    def reduction(self, reduction: Node) -> list[str]:
        targets, type_name = reduction["targets"], reduction["value"]["type"]
        if any(access["field"] in targets for access in reads_in(reduction["value"])):
            raise NeedsLoops
        lines = []
        for op, target in zip(operators_of(reduction), targets):
            value = self.array(reduction["value"])
            if reduction["over"] == "IJK":
                value = f"{INTRINSICS[op]}({value})"
            for axis in reversed(reduction["over"] if reduction["over"] != "IJK" else ""):
                value = f"{INTRINSICS[op]}({value}, dim={'IJK'.index(axis) + 1})"
            stored, empty = (
                f"{self.section(place_of(target))} = {converted(text, type_name, self.routine.fields[target]['type'])}"
                for text in (value, identity(op, type_name))
            )
            if op == "+" or self.place.range("K") == ("0", "nk - 1"):
                lines.append(stored)
            else:  # MINVAL of nothing is not infinite.
                lines += nested(f"if ({' > '.join(self.place.range('K'))}) then", [empty], "else") + [
                    "  " + stored,
                    "end if",
                ]
        return lines
