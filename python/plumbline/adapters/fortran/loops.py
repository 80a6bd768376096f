"""Statements as loop nests."""

from plumbline.adapters.fortran.expressions import KINDS, converted, number, spell
from plumbline.adapters.fortran.routine import Place, Routine, loop, nested, subscripts
from plumbline.adapters.job import Node
from plumbline.adapters.tree import bound_text, constant_of, is_float, place_of, plus, reads_in


def identity(op: str, type_name: str) -> str:
    if op == "+":
        return number(0, type_name)
    if is_float(type_name):
        return number("inf" if op == "min" else "-inf", type_name)
    return (
        f"huge({number(0, type_name)})" if op == "min" else f"(-huge({number(0, type_name)}) - {number(1, type_name)})"
    )


def operators_of(reduction: Node) -> list[str]:
    return ["+"] if reduction["op"] == "reduce_sum" else list(reduction["op"].split("_")[1:])


class Loops:
    def __init__(self, routine: Routine, place: Place) -> None:
        self.routine, self.place = routine, place
        self.invariants: list[str] | None = None

    def top_level(self, statement: Node) -> list[str]:
        if statement["kind"] == "scan":
            return self.nest("IJ", self.scan(statement))
        if statement["kind"] == "reduce":
            return self.reduction(statement)
        if statement["kind"] != "assign":
            return self.nest(self.place.axes, self.lines([statement]))
        self.invariants = []
        store = self.lines([statement])
        return self.nest(self.place.axes, self.invariants + store)

    def nest(self, axes: str, body: list[str]) -> list[str]:
        for axis in axes:
            body = loop(axis, self.place.range(axis), body)
        return body

    def element(self, access: Node) -> str:
        at = {axis: plus(axis.lower(), by) for axis, by in zip("IJK", access["offset"])}
        if access["level"]:
            at["K"] = ("" if access["absolute"] else "k + ") + self.spell(access["level"])
        indices = [
            self.spell(index) if constant_of(index) is None else str(constant_of(index)) for index in access["indices"]
        ]
        name = access["field"]
        return self.routine.names[name] + subscripts([at[axis] for axis in self.routine.axes_of(name)] + indices)

    def leaf(self, expr: Node) -> str | None:
        if self.invariants is not None and self.is_invariant(expr):
            invariants, self.invariants = self.invariants, None
            name = self.routine.local("same", expr["type"])
            self.invariants = [*invariants, f"{name} = {self.spell(expr)}"]
            return name
        if expr["op"] == "level":
            return f"int(k, kind={KINDS[expr['type']]})"
        return self.element(expr["access"]) if expr["op"] == "read" else None

    def is_invariant(self, expr: Node) -> bool:
        """What does not vary along I gets a variable, which gives hoisting something to move."""
        reads = reads_in(expr)
        is_scalar = expr["op"] == "read" and not self.routine.axes_of(expr["access"]["field"])
        return bool(reads) and not is_scalar and all("I" not in self.routine.axes_of(each["field"]) for each in reads)

    def spell(self, expr: Node) -> str:
        return spell(expr, self.leaf, self.routine.strict)

    def store(self, name: str, text: str, type_name: str) -> str:
        return f"{self.element(place_of(name))} = {converted(text, type_name, self.routine.fields[name]['type'])}"

    def lines(self, body: list[Node]) -> list[str]:
        return [line for statement in body for line in getattr(self, f"lines_of_{statement['kind']}")(statement)]

    def lines_of_assign(self, statement: Node) -> list[str]:
        return [f"{self.element(statement['target'])} = {self.spell(statement['value'])}"]

    def lines_of_if(self, statement: Node) -> list[str]:
        lines = nested(f"if ({self.spell(statement['condition'])}) then", self.lines(statement["body"]), "end if")
        return lines[:-1] + nested("else", self.lines(statement["else"]), "end if") if statement["else"] else lines

    def lines_of_while(self, statement: Node) -> list[str]:
        return nested(f"do while ({self.spell(statement['condition'])})", self.lines(statement["body"]), "end do")

    def lines_of_for(self, statement: Node) -> list[str]:
        counter = self.routine.local("n", "int64")
        start, stop, step = (converted(self.spell(each), each["type"], "int64") for each in statement["range"])
        known = constant_of(statement["range"][2])
        last = plus(stop, -1 if known > 0 else 1) if known else f"{stop} - sign(1_i8, {step})"
        body = [self.store(statement["counter"], counter, "int64"), *self.lines(statement["body"])]
        return nested(f"do {counter} = {start}, {last}, {known or step}", body, "end do")

    def lines_of_region(self, statement: Node) -> list[str]:
        tests = [
            f"{axis} {op} {bound_text(bound, 'n' + axis)}"
            for axis in "ij"
            for op, bound in zip((">=", "<"), statement[axis])
            if bound
        ]
        return nested(f"if ({' .and. '.join(tests) or '.true.'}) then", self.lines(statement["body"]), "end if")

    def scan(self, scan: Node) -> list[str]:
        start, level = (self.lines(scan["steps"][part]) for part in ("start", "level"))
        return start + loop("K", self.place.range("K"), level, scan["forward"])

    def reduction(self, reduction: Node) -> list[str]:
        """Its value may read a target, so results are stored only when all are complete."""
        kept = "".join(axis for axis in "IJK" if axis not in reduction["over"])
        type_name, value = reduction["value"]["type"], self.spell(reduction["value"])
        starts, steps, stores = [], [], []
        for op, target in zip(operators_of(reduction), reduction["targets"]):
            total = self.routine.local("total", type_name, [self.place.range(axis) for axis in kept])
            total += subscripts(list(kept.lower()))
            starts.append(f"{total} = {identity(op, type_name)}")
            steps.append(f"{total} = {total} + {value}" if op == "+" else f"{total} = {op}({total}, {value})")
            stores.append(self.store(target, total, type_name))
        return self.nest(kept, starts) + self.nest("IJK", steps) + self.nest(kept, stores)
