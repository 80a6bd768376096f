"""The C entry point that calls a routine, written from `routine.json`. No transformer sees it.

It gets the address, lower bounds and shape of each array at run time, so one build serves every call. An argument is
passed where it lies, between its guard zones. Components, module variables and allocatables are copied in and out.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from plumbline.adapters.fortran.routine import nested, subscripts
from plumbline.adapters.job import Node, unsupported
from plumbline.adapters.routines.native import MOST_DIMENSIONS

# What no array describes: the length of a `character(*)`, and the size of an array that holds no number in use.
SPARE_LENGTH, SPARE_SIZE = 512, 4096
IS_THERE = {"allocatable": "allocated", "pointer": "associated"}


@dataclass(frozen=True)
class Part:
    """A variable or a component, as the driver writes it, inside the loops over the arrays that hold it."""

    variable: Node
    text: str
    counters: tuple[str, ...] = ()

    @property
    def dimensions(self) -> range:
        return range(1, self.variable["rank"] + 1)


def leaves(variable: Node, outer_rank: int = 0) -> Iterator[tuple[Node, int]]:
    """The parts that have an array, each with that array's rank."""
    if variable["absent"]:
        return
    rank = outer_rank + variable["rank"]
    if variable["array"]:
        yield variable, rank
    for component in variable["components"]:
        yield from leaves(component, rank)


def colons(rank: int) -> str:
    return subscripts([":"] * rank)


def continued(opening: str, items: list[str]) -> list[str]:
    return [f"{opening}( &", *(f"  {item}{',' * (n < len(items))} &" for n, item in enumerate(items, 1)), ")"]


class Driver:
    def __init__(self, routine: Node) -> None:
        self.routine = routine
        self.given = [each for each in routine["arguments"] if not (each["absent"] and each["optional"])]
        variables = [*self.given, *routine["globals"], *([routine["result"]] if routine["result"] else [])]
        self.leaves = {leaf["array"]: (leaf, rank) for each in variables for leaf, rank in leaves(each)}
        self.numbers = {name: number for number, name in enumerate(self.leaves, 1)}
        self.uses: dict[tuple[str, str], str] = {}
        self.declarations: list[str] = []
        self.before: list[str] = []
        self.after: list[str] = []
        self.text = "\n".join([*self.entry(), ""])

    @property
    def types(self) -> dict[str, str]:
        """NumPy's type for each array, in the order of the addresses. A logical is an integer of its size."""
        return {name: "if"[leaf["type"] == "real"] + str(leaf["kind"]) for name, (leaf, _) in self.leaves.items()}

    def entry(self) -> list[str]:
        for name, (leaf, rank) in self.leaves.items():
            self.point_at(self.numbers[name], leaf, rank)
        for variable in self.routine["globals"]:
            self.copy(Part(variable, self.imported(variable["module"], variable["name"])))
        call = self.call()
        inside = [
            "use, intrinsic :: iso_c_binding, only: c_f_pointer, c_ptr",
            *(f"use {module}, only: {own} => {name}" for (module, name), own in self.uses.items()),
            "implicit none",
            "type(c_ptr) :: pl_address(*)",
            f"integer(8) :: pl_low({MOST_DIMENSIONS}, *), pl_size({MOST_DIMENSIONS}, *)",
            "integer(8) :: " + ", ".join(f"pl_i{n}" for n in range(1, MOST_DIMENSIONS + 1)),
        ]
        inside += [*self.declarations, *self.before, *call, *self.after]
        return nested("subroutine plumbline_entry(pl_address, pl_low, pl_size) bind(C)", inside, "end subroutine")

    def imported(self, module: str, name: str) -> str:
        """Under a name of the driver's, since two modules may use the same one."""
        return self.uses.setdefault((module, name), f"pl_used{len(self.uses) + 1}")

    def type_of(self, variable: Node, any_length: object = SPARE_LENGTH) -> str:
        if variable["type"] == "character":
            any_length = ":" if variable["form"] in IS_THERE else any_length
            return f"character(len={any_length if variable['length'] is None else variable['length']})"
        if variable["type"] != "derived":
            return f"{variable['type']}({variable['kind']})"
        if not variable["type_module"]:
            raise unsupported(f"no caller can pass `{variable['name']}`, since its type is in no module")
        return f"type({self.imported(variable['type_module'], variable['type_name'])})"

    def point_at(self, number: int, leaf: Node, rank: int) -> None:
        contiguous, shape = (", contiguous", f", pl_size(:{rank}, {number})") if rank else ("", "")
        self.declarations.append(f"{self.type_of(leaf)}, pointer{contiguous} :: pl_data{number}{colons(rank)}")
        self.before.append(f"call c_f_pointer(pl_address({number}), pl_data{number}{shape})")

    def call(self) -> list[str]:
        module, name, result = self.routine["module"], self.routine["name"], self.routine["result"]
        callee = self.imported(module, name) if module else self.declare_interface()
        by_keyword = len(self.given) < len(self.routine["arguments"])
        actuals = [f"{each['name']}=" * by_keyword + self.actual(each) for each in self.given]
        if not result:
            return continued(f"call {callee}", actuals)
        return continued(f"{self.actual({**result, 'form': 'explicit'})} = {callee}", actuals)

    def actual(self, variable: Node) -> str:
        if variable["array"] and variable["form"] not in IS_THERE:
            return f"pl_data{self.numbers[variable['array']]}"
        form = variable["form"] if variable["form"] in IS_THERE or not variable["rank"] else "allocatable"
        name = f"pl_own{len(self.declarations)}"
        attributes = {"pointer": "pointer", "allocatable": "allocatable, target"}.get(form, "target")
        self.declarations.append(f"{self.type_of(variable)}, save, {attributes} :: {name}{colons(variable['rank'])}")
        self.copy(Part({**variable, "form": form}, name), variable["form"] in IS_THERE)
        return name

    def declare_interface(self) -> str:
        name, result, arguments = self.routine["name"], self.routine["result"], self.routine["arguments"]
        if result and result["rank"] and result["form"] not in IS_THERE:
            raise unsupported(f"the function `{name}` gives an array and is in no module; put it in one")
        dummies = [self.dummy(each, each["name"]) for each in arguments]
        dummies += [self.dummy({**result, "intent": ""}, name)] if result else []
        opening = continued(f"{'function' if result else 'subroutine'} {name}", [each["name"] for each in arguments])
        self.declarations += nested("interface", [*opening, "import", *dummies, "end"], "end interface")
        return str(name)

    def dummy(self, variable: Node, name: str) -> str:
        form, rank = variable["form"], variable["rank"]
        attributes = [self.type_of(variable, "*"), *(word for word in ("value", "optional") if variable[word])]
        attributes += [form] * (form in IS_THERE) + [f"intent({variable['intent']})"] * bool(variable["intent"])
        return f"{', '.join(attributes)} :: {name}{'(*)' if form == 'explicit' and rank else colons(rank)}"

    def copy(self, part: Part, may_defer_length: bool = True) -> None:
        self.before += self.copy_in(part, may_defer_length)
        self.after += self.copy_out(part)

    def copy_in(self, part: Part, may_defer_length: bool = True) -> list[str]:
        """An allocatable that has no input stays unallocated."""
        variable, lines = part.variable, []
        if variable["absent"] or (variable["type"] not in ("character", "derived") and not variable["array"]):
            return []
        if variable["form"] in IS_THERE:
            is_deferred = variable["type"] == "character" and variable["length"] is None and may_defer_length
            length = f"character(len={SPARE_LENGTH}) :: " * is_deferred
            lines.append(f"allocate({length}{part.text}{subscripts(self.bounds(part))})")
        if variable["type"] == "character":
            return [*lines, f"{part.text} = ' '"]
        if variable["type"] == "derived":
            return lines + self.over_elements(part, [line for each in self.parts(part) for line in self.copy_in(each)])
        return [*lines, f"{part.text} = {self.data(part)}"]

    def copy_out(self, part: Part) -> list[str]:
        """What the routine has deallocated keeps its input."""
        variable = part.variable
        if not any(leaves(variable)):
            return []
        if variable["type"] == "derived":
            lines = self.over_elements(part, [line for each in self.parts(part) for line in self.copy_out(each)])
        else:
            lines = [f"{self.data(part)} = {part.text}"]
        if variable["form"] not in IS_THERE:
            return lines
        complaint = f"error stop '`{variable['name']}` came back with another shape'"
        checks = [
            f"if (size({part.text}, {n}) /= {self.entry_of('size', part, n)}) {complaint}" for n in part.dimensions
        ]
        return nested(f"if ({IS_THERE[variable['form']]}({part.text})) then", checks + lines, "end if")

    def data(self, part: Part) -> str:
        indices = [*part.counters, *[":"] * part.variable["rank"]] if part.counters else []
        return f"pl_data{self.numbers[part.variable['array']]}{subscripts(indices)}"

    def entry_of(self, table: str, part: Part, dimension: int) -> str:
        """An array of derived type has the bounds of any of its components' arrays."""
        leaf, _ = next(leaves(part.variable))
        return f"pl_{table}({len(part.counters) + dimension}, {self.numbers[leaf['array']]})"

    def bounds(self, part: Part) -> list[str]:
        if not any(leaves(part.variable)):
            return [str(SPARE_SIZE if n == 1 else 1) for n in part.dimensions]
        spans = [(self.entry_of("low", part, n), self.entry_of("size", part, n)) for n in part.dimensions]
        return [f"{low}:{low} + {size} - 1" for low, size in spans]

    @staticmethod
    def counter(part: Part, dimension: int) -> str:
        return f"pl_i{len(part.counters) + dimension}"

    def parts(self, part: Part) -> list[Part]:
        own = [self.counter(part, n) for n in part.dimensions]
        element = part.text + subscripts([f"lbound({part.text}, {n}) + {at} - 1" for n, at in enumerate(own, 1)])
        components = part.variable["components"]
        return [Part(each, f"{element}%{each['name']}", (*part.counters, *own)) for each in components]

    def over_elements(self, part: Part, body: list[str]) -> list[str]:
        for n in part.dimensions if body else ():
            body = nested(f"do {self.counter(part, n)} = 1, size({part.text}, {n})", body, "end do")
        return body
