"""Field operators and scan operators.

A field with data dimensions becomes one *part* for each of its elements. An operator is pure: statements become
assignments to new variables, and branches become `where`.
"""

import itertools
import re
from dataclasses import dataclass

from plumbline.adapters.field_view.expressions import Expressions, Value, combined, number
from plumbline.adapters.job import Node, unsupported
from plumbline.adapters.tree import assign, constant_of, indented, literal, plus, safe_names, written_in

AXES = ("I", "J", "K")


@dataclass(frozen=True)
class Part:
    field: str
    index: tuple[int, ...]
    name: str
    type: str
    axes: str

    @property
    def annotation(self) -> str:
        return f"Field[Dims[{', '.join(self.axes)}], {self.type}]" if self.axes else self.type


class Parts:
    def __init__(self, fields: dict[str, Node]) -> None:
        self.fields, self.names = fields, safe_names(fields)
        self.levels = Part("", (), "levels", "int64", "K")

    def of(self, name: str) -> list[Part]:
        field = self.fields[name]
        return [
            Part(name, index, "_".join([self.names[name], *map(str, index)]), field["type"], field["axes"])
            for index in itertools.product(*map(range, field["data_dims"]))
        ]


@dataclass
class Operator:
    text: str
    name: str
    inputs: list[Part]
    outputs: list[Part]


def field_operator(
    name: str, inputs: list[Part], lines: list[str], results: list[Value], outputs: list[Part]
) -> Operator:
    parameters = ", ".join(f"{part.name}: {part.annotation}" for part in inputs)
    body = indented([*lines, f"return {', '.join(result.text for result in results)}"])
    return Operator("\n".join(["@gtx.field_operator", f"def {name}({parameters}):", *body]), name, inputs, outputs)


def words_in(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


class Statements:
    """Statements of one PARALLEL block, as a list of definitions."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.spell = Expressions(self.leaf, self.name, AXES)
        self.definitions: dict[str, str] = {}
        self.current: dict[Part, Value] = {}
        self.inputs: dict[str, Part] = {}

    def name(self, value: Value) -> Value:
        if value.text.isidentifier():
            return value
        self.definitions[variable := f"v{len(self.definitions)}"] = value.text
        return Value(variable, value.axes)

    def stored(self, part: Part) -> Value:
        self.inputs[part.name] = part
        return Value(part.name, frozenset(part.axes))

    def leaf(self, expr: Node) -> Value:
        if expr["op"] == "level":
            return combined(f"astype({{}}, {expr['type']})", self.stored(self.parts.levels))
        access = expr["access"]
        *others, (last, _) = self.candidates(access)
        value = self.shifted(last, access["offset"])
        for part, chosen in others:
            assert chosen
            value = self.spell.select(chosen, self.shifted(part, access["offset"]), value)
        return value

    def shifted(self, part: Part, offset: list[int]) -> Value:
        # A block that reads what it writes on another level has only one, so the other is as it was.
        value = self.current[part] if part in self.current and not offset[2] else self.stored(part)
        shifts = "".join(f"({plus(axis, by)})" for axis, by in zip(AXES, offset) if by and axis in value.axes)
        return Value(value.text + shifts, value.axes)

    def candidates(self, access: Node) -> list[tuple[Part, Value | None]]:
        """The parts that it may name, each with the condition under which it does."""
        found: list[tuple[Part, Value | None]] = [(part, None) for part in self.parts.of(access["field"])]
        for position, index in enumerate(access["indices"]):
            known = constant_of(index)
            if known is not None:
                # One that is out of range stands under a branch that is never taken.
                found = [each for each in found if each[0].index[position] == known] or found[:1]
                continue
            value = self.name(self.spell(index))
            tests = [combined("({} == {})", value, number(part.index[position], index["type"])) for part, _ in found]
            found = [(part, both(earlier, test)) for (part, earlier), test in zip(found, tests)]
        return found

    def add(self, statement: Node, mask: Value | None = None) -> None:
        if statement["kind"] == "assign":
            self.store(statement["target"], self.name(self.spell(statement["value"])), mask)
        elif statement["kind"] == "if":
            condition = self.name(self.spell(statement["condition"]))
            for body, test in ((statement["body"], condition), (statement["else"], self.spell.negation(condition))):
                for inner in body:
                    self.add(inner, both(mask, test))
        elif statement["unrolled"] is None:
            raise unsupported("gt4py.next has no loops, and only one of a few known rounds is unrolled")
        else:
            for inner in statement["unrolled"]:
                self.add(inner, mask)

    def store(self, target: Node, value: Value, mask: Value | None) -> None:
        for part, chosen in self.candidates(target):
            test = both(mask, chosen)
            self.current[part] = (
                self.name(self.spell.select(test, value, self.shifted(part, [0, 0, 0]))) if test else value
            )

    def operator(self, name: str, results: list[Value], outputs: list[Part]) -> Operator:
        """With only the definitions and inputs that `results` need."""
        needed = set().union(*(words_in(result.text) for result in results))
        lines = []
        for variable, text in reversed(self.definitions.items()):
            if variable in needed:
                lines.append(f"{variable} = {text}")
                needed |= words_in(text)
        return field_operator(
            name, [part for part in self.inputs.values() if part.name in needed], lines[::-1], results, outputs
        )


def both(a: Value | None, b: Value | None) -> Value | None:
    return combined("({} & {})", a, b) if a and b else a or b


class ScanBody:
    """The scalar code of a scan operator."""

    def __init__(self, parts: Parts) -> None:
        self.parts = parts
        self.spell = Expressions(lambda expr: Value(parts.names[expr["access"]["field"]]), lambda value: value, ())

    def lines(self, body: list[Node]) -> list[str]:
        lines = []
        for statement in body:
            if statement["kind"] == "assign":
                lines.append(
                    f"{self.parts.names[statement['target']['field']]} = {self.spell(statement['value']).text}"
                )
                continue
            lines += [
                f"if {self.spell(statement['condition']).text}:",
                *indented(self.lines(statement["body"]) or ["pass"]),
            ]
            lines += ["else:", *indented(self.lines(statement["else"]))] if statement["else"] else []
        return lines

    def text(self, name: str, scan: Node, unused: list[Part]) -> str:
        names, fields, members = self.parts.names, self.parts.fields, scan["members"]
        types = [member["init"]["type"] for member in members]
        carry = f"tuple[{', '.join(types)}]" if len(members) > 1 else types[0]
        inits = ", ".join(f"np.{member['init']['type']}({member['init']['value']!r})" for member in members)
        arguments = [argument["local"] for argument in scan["arguments"]]
        parameters = [f"carry: {carry}", *(f"{names[local]}: {fields[local]['type']}" for local in arguments)]
        parameters += [f"unused: {part.type}" for part in unused]
        given = {*arguments, *(member["carry"] for member in members)}
        # A variable must have a value on every path.
        unset = [assign(fields[local], literal(0, "int32")) for local in written_in(scan["body"]) if local not in given]
        body = [
            f"{', '.join(names[member['carry']] for member in members)} = carry",
            *self.lines(unset + scan["body"]),
            f"return {', '.join(self.spell(member['next']).text for member in members)}",
        ]
        heading = f"@gtx.scan_operator(axis=K, forward={scan['forward']}, init=({inits}))"
        return "\n".join([heading, f"def {name}({', '.join(parameters)}) -> {carry}:", *indented(body)])


def scan_operator(parts: Parts, name: str, scan: Node) -> Operator:
    """The scan is all that it returns, so its levels are those of the output and not those that a consumer reads."""
    statements = Statements(parts)
    arguments = [statements.spell(argument["value"]) for argument in scan["arguments"]]
    outputs = [parts.of(member["target"])[0] for member in scan["members"]]
    # A scan takes its axes from its arguments, so one that it ignores may have to bring them.
    unused = [] if any(len(argument.axes) == len(AXES) for argument in arguments) else outputs[:1]
    arguments += map(statements.stored, unused)
    carries = [f"c{n}" for n in range(len(outputs))]
    results = [
        Value(carry if part.type == member["init"]["type"] else f"astype({carry}, {part.type})")
        for carry, part, member in zip(carries, outputs, scan["members"])
    ]
    call = f"{name}_step({', '.join(statements.name(argument).text for argument in arguments)})"
    operator = statements.operator(name, [Value(call)], outputs)
    ending = f"    {', '.join(carries)} = {call}\n    return {', '.join(result.text for result in results)}"
    text = operator.text.replace(f"    return {call}", ending)
    return Operator(f"{ScanBody(parts).text(name + '_step', scan, unused)}\n\n\n{text}", name, operator.inputs, outputs)
