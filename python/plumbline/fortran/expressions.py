"""fparser's expressions as nodes. It cannot tell a call from an element, so both are `apply`."""

import re
from typing import Any

from fparser.two import utils

from plumbline.fortran.lines import Line
from plumbline.fortran.tree import Node, Position, listed, none

OLD_OPERATORS = {".eq.": "==", ".ne.": "/=", ".lt.": "<", ".le.": "<=", ".gt.": ">", ".ge.": ">="}
APPLIED = (
    "Part_Ref",
    "Structure_Constructor",
    "Function_Reference",
    "Intrinsic_Function_Reference",
    "Allocation",
    "Array_Element",
    "Substring",
    "Array_Section",
    "Call_Stmt",
)
RANGES = ("Subscript_Triplet", "Substring_Range", "Case_Value_Range", "Assumed_Shape_Spec", "Deferred_Shape_Spec")
KEYWORDS = ("Actual_Arg_Spec", "Component_Spec", "Alloc_Opt", "Dealloc_Opt", "Io_Control_Spec")
PLAIN_TYPES = {"DOUBLE PRECISION": "double precision", "DOUBLE COMPLEX": "complex"}


def kind_of(item: Any) -> str:
    return type(item).__name__


def parts_of(item: Any) -> Any:
    return getattr(item, "items", ())


def items_of(item: Any) -> list[Any]:
    """Those of a list, which may be missing, or be a single item."""
    if item is None:
        return []
    if isinstance(item, (list, tuple)):
        return list(item)
    return list(item.items) if isinstance(item, utils.SequenceBase) and kind_of(item) != "Data_Ref" else [item]


def name_of(item: Any) -> str:
    name = str(item).lower().replace(" ", "")
    return OLD_OPERATORS.get(name, name)


class Expressions:
    """Converts those of one statement. fparser keeps no columns, so their words are looked for in its lines."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = [line for line in lines if line.text.strip() and not line.text.lstrip().startswith("!")] or lines
        self.row, self.column = 0, 0
        first = self.lines[0].text
        self.whole = self.position(0, len(first) - len(first.lstrip()), len(first.split("!")[0].rstrip(" &")))

    def position(self, row: int, start: int, end: int) -> Position:
        line = self.lines[row]
        return line.file, line.number, len(line.text[:start].encode()) + 1, len(line.text[start:end].encode())

    def find(self, word: str) -> Position:
        pattern = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)
        for row in range(self.row, min(self.row + 2, len(self.lines))):
            if found := pattern.search(self.lines[row].text, self.column if row == self.row else 0):
                self.row, self.column = row, found.end()
                return self.position(row, found.start(), found.end())
        return self.whole

    def around(self, kind: str, text: str, children: list[Node]) -> Node:
        """From its first word to its last on that line, and the brackets that those leave open."""
        places = [child.pos for child in children if child.pos and child.pos != self.whole]
        if not places:
            return Node(kind, text, children, self.whole)
        file, number, column, _ = places[0]
        start, end = column - 1, max(each[2] + each[3] - 1 for each in places if each[:2] == (file, number))
        line = next(each for each in self.lines if each.number == number).text.encode()
        while (depth := line.count(b"(", start, end) - line.count(b")", start, end)) != 0:
            bracket = line.find(b")", end) if depth > 0 else line.rfind(b"(", 0, start)
            if bracket < 0:
                break
            start, end = (start, bracket + 1) if depth > 0 else (bracket, end)
        return Node(kind, text, children, (file, number, start + 1, max(end - start, 1)))

    def all(self, item: Any) -> list[Node]:
        return [self.one(each) for each in items_of(item)]

    def name(self, item: Any) -> Node:
        return Node("name", name_of(item), [], self.find(name_of(item)))

    def literal(self, kind: str, item: Any) -> Node:
        value, kind_parameter = str(item.items[0]).lower().replace(" ", ""), item.items[1]
        pos = self.find(f"{value}_{kind_parameter}" if kind_parameter else value)
        if not kind_parameter:
            return Node(kind, value, [], pos)
        named = Node("integer" if str(kind_parameter).isdigit() else "name", name_of(kind_parameter), [], pos)
        return Node(kind, value, [named], pos)

    def components(self, parts: list[Any]) -> Node:
        whole = self.one(parts[0])
        for part in parts[1:]:
            is_applied = kind_of(part) in APPLIED
            member = self.name(part.items[0] if is_applied else part)
            whole = self.around("member", member.text, [whole, member])
            whole.children.pop()
            if is_applied:
                whole = self.around("apply", "", [whole, *self.all(part.items[1])])
        return whole

    def implied_do(self, values: Any, counter: Any, limits: list[Any]) -> Node:
        body = listed(self.all(values))
        return Node(
            "implied-do", name_of(counter), [*(self.one(each) for each in [*limits, None][:3]), body], self.whole
        )

    def type_spec(self, item: Any) -> Node:
        """Its children are the kind, or the name of a derived type, and the length."""
        if kind_of(item) == "Declaration_Type_Spec":
            return Node("type", "derived", [self.name(item.items[1]), none()], self.whole)
        if kind_of(item) != "Intrinsic_Type_Spec":
            return Node("type", "derived", [self.name(item), none()], self.whole)
        name, selector = item.items
        kind, length = None, None
        if kind_of(selector) == "Char_Selector":
            length, kind = selector.items
        elif selector is not None:
            kind, length = (None, selector.items[1]) if name == "CHARACTER" else (selector.items[1], None)
        return Node("type", PLAIN_TYPES.get(name, name.lower()), [self.one(kind), self.one(length)], self.whole)

    def constructor(self, values: Any) -> Node:
        if kind_of(values) != "Ac_Spec":
            return self.around("array", "", [none(), *self.all(values)])
        return self.around("array", "", [self.type_spec(values.items[0]), *self.all(values.items[1])])

    def one(self, item: Any) -> Node:
        kind, parts = kind_of(item), parts_of(item)
        if item is None:
            return none()
        if kind.endswith("Name"):
            return self.name(item)
        if literal := re.fullmatch(r"(?:Signed_)?(Int|Real|Logical)_Literal_Constant", kind):
            return self.literal({"Int": "integer"}.get(literal[1], literal[1].lower()), item)
        if kind == "Char_Literal_Constant":
            return Node("text", parts[0][1:-1].replace(parts[0][0] * 2, parts[0][0]), [], self.whole)
        if kind in APPLIED:
            return self.around("apply", "", [self.one(parts[0]), *self.all(parts[1])])
        if kind in ("Data_Ref", "Structure_Component", "Procedure_Designator", "Proc_Component_Ref"):
            return self.components([part for part in parts if not isinstance(part, str)])
        if kind in RANGES:
            return self.around("range", "", [self.one(part) for part in [*parts, None][:3]])
        if kind in ("Explicit_Shape_Spec", "Allocate_Shape_Spec"):
            return self.around("range", "", [self.one(parts[0]), self.one(parts[1]), none()])
        if kind in KEYWORDS:
            return self.around("keyword", name_of(parts[0] or ""), [self.one(parts[1])])
        if kind == "Parenthesis":
            return self.around("brackets", "", [self.one(parts[1])])
        if kind == "Char_Length":
            return self.one(parts[1])
        if kind == "Array_Constructor":
            return self.constructor(parts[1])
        if kind == "Ac_Implied_Do":
            return self.implied_do(parts[0], parts[1].items[0], parts[1].items[1])
        if kind == "Io_Implied_Do":
            return self.implied_do(parts[0], parts[1].items[0], list(parts[1].items[1:]))
        if kind == "Data_Implied_Do":
            return self.implied_do(parts[0], parts[1], list(parts[2:]))
        if kind == "Data_Stmt_Value":
            return self.around("repeat", "", [self.one(parts[0]), self.one(parts[1])])
        if isinstance(item, utils.UnaryOpBase):
            return self.around("unary", name_of(parts[0]), [self.one(parts[1])])
        if isinstance(item, utils.BinaryOpBase):
            return self.around("binary", name_of(parts[1]), [self.one(parts[0]), self.one(parts[2])])
        if str(item) in ("*", ":"):
            return Node("star", str(item), [], self.whole)
        return Node("other", str(item)[:40], [], self.whole)
