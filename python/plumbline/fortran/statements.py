"""fparser's tree as nodes. It is taken as a row of statements, and their nesting is found here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from fparser.two import utils

from plumbline.fortran.declarations import attribute, declaration, header
from plumbline.fortran.expressions import Expressions, items_of, kind_of, name_of, parts_of
from plumbline.fortran.lines import Line
from plumbline.fortran.tree import Node, listed, none

DIRECTIVE = re.compile(r"\s*!\$[a-z]", re.IGNORECASE)
HIDING = re.compile(r",\s*(private|protected|public)\b(?=.*::)", re.IGNORECASE)
SCOPES = {"Module": "module", "Subroutine": "subroutine", "Function": "function"}
PLAIN = ("Continue", "Format", "Contains", "Sequence", "Import", "Namelist", "Enum_Def", "End_Enum", "Flush")
HIDDEN = ("Private_Components", "Binding_Private")
ARMS = ("Else_If", "Else", "Case", "Masked_Elsewhere", "Elsewhere")


@dataclass
class Statement:
    item: Any
    kind: str
    read: Expressions
    label: int | None
    name: str
    code: str

    @property
    def parts(self) -> Any:
        return parts_of(self.item)


def row_of(tree: Any, lines: list[Line]) -> Iterator[Statement]:
    """Directives go with the statement that follows them."""
    end = 0
    for item in utils.walk(tree, utils.Base):
        source: Any = getattr(item, "item", None)
        if (
            isinstance(item, utils.BlockBase)
            or not hasattr(source, "span")
            or not isinstance(item.parent, utils.BlockBase)
        ):
            continue
        first, last = source.span
        directives = "".join(f"{line.text.strip()}\n" for line in lines[end : first - 1] if DIRECTIVE.match(line.text))
        start = f"{source.label or ''} {source.name + ': ' if source.name else ''}".lstrip()
        kind, read = kind_of(item).removesuffix("_Stmt"), Expressions(lines[first - 1 : last])
        yield Statement(
            item, kind, read, source.label, (source.name or "").lower(), f"{directives}{start}{source.line}\n"
        )
        end = last


def action(item: Any, read: Expressions) -> Node:
    """A statement that holds no block."""
    kind, parts = kind_of(item).removesuffix("_Stmt"), parts_of(item)
    if kind == "Assignment":
        return Node("assign", "", [read.one(parts[0]), read.one(parts[2])], read.whole)
    if kind == "Call":
        return Node("call", "", read.one(item).children, read.whole)
    if kind in ("If", "Where"):
        arm = Node("arm", "", [read.one(parts[0]), listed([action(parts[1], read)])], read.whole)
        return Node(kind.lower(), "statement", [arm], read.whole)
    if kind in ("Exit", "Cycle"):
        return Node(kind.lower(), name_of(parts[1] or ""), [], read.whole)
    if kind == "Return" and parts[0] is None:
        return Node("return", "", [], read.whole)
    if kind in ("Stop", "Error_Stop"):
        return Node("stop", "", [], read.whole)
    if kind in ("Allocate", "Deallocate"):
        return Node(kind.lower(), "", [*read.all(parts[-2]), *read.all(parts[-1])], read.whole)
    if kind in ("Write", "Print"):
        control = read.all(parts[0]) if kind == "Write" else []
        return Node("write", "", [listed(control), listed(read.all(parts[1]))], read.whole)
    if kind in PLAIN:
        return Node("plain", kind.lower(), [], read.whole)
    words = {"Pointer_Assignment": "a pointer assignment", "Arithmetic_If": "an arithmetic IF"}
    return Node("other", words.get(kind, f"`{kind.replace('_', ' ').upper()}`"), [], read.whole)


class Nesting:
    def __init__(self, row: list[Statement]) -> None:
        self.row, self.next = row, 0

    def take(self) -> Statement:
        self.next += 1
        return self.row[self.next - 1]

    def block(self) -> Node:
        nodes = []
        while not re.fullmatch(r"End_(?!Enum).*", self.row[self.next].kind) and self.row[self.next].kind not in ARMS:
            nodes.append(self.statement())
        return listed(nodes)

    def arms(self, first: Statement | None) -> list[Node]:
        found = []
        opening = first or self.take()
        while not opening.kind.startswith("End_"):
            read = opening.read
            test: Any = opening.parts[0] if opening.kind not in ("Else", "Elsewhere") else None
            if opening.kind == "Case":
                condition = listed(read.all(test.items[0])) if test.items[0] else none()
            else:
                condition = read.one(test)
            found.append(Node("arm", "", [condition, self.block()], read.whole))
            opening = self.take()
        return found

    def labelled_block(self, label: int) -> Node:
        """Several loops may end at one statement."""
        nodes = []
        while True:
            if self.row[self.next].kind == "End_Do":
                self.take()
            else:
                nodes.append(self.statement())
            if self.row[self.next - 1].label == label:
                return listed(nodes)

    def loop(self, opening: Statement) -> Node:
        control, read = opening.parts[-1], opening.read
        condition, counted = control.items[:2] if control else (None, None)
        head = (
            [read.name(counted[0]), *(read.one(each) for each in [*counted[1], None][:3])]
            if counted
            else [read.one(condition)]
        )
        if opening.kind == "Label_Do":
            body = self.labelled_block(int(str(opening.parts[1])))
        else:
            body = self.block()
            self.take()
        if control and not counted and condition is None:
            return Node("other", "`DO CONCURRENT`")
        return Node("do" if counted else "while", "", [*head, body])

    def members(self) -> list[Node]:
        """Up to the end of a scope, a type or an interface. Directives before that end are kept as a member."""
        nodes = self.block().children
        directives = "".join(line for line in self.take().code.splitlines(True) if DIRECTIVE.match(line))
        return [*nodes, Node("plain", "directives", code=directives)] if directives else nodes

    def construct(self, opening: Statement) -> Node:
        kind, parts, read = opening.kind, opening.parts, opening.read
        if kind in SCOPES:
            first = [] if kind == "Module" else [header(opening.item, read)]
            return Node(SCOPES[kind], name_of(parts[1]), first + self.members())
        if kind == "Derived_Type":
            words = [attribute(name_of(each)) for each in items_of(parts[0])]
            return Node("type-definition", name_of(parts[1]), words + self.members())
        if kind == "Interface":
            return Node("interface", name_of(parts[0] or ""), self.members())
        if kind in ("If_Then", "Where_Construct"):
            return Node("if" if kind == "If_Then" else "where", "", self.arms(opening))
        if kind == "Select_Case":
            return Node("select", "", [read.one(parts[0]), *self.arms(None)])
        if kind in ("Nonlabel_Do", "Label_Do"):
            return self.loop(opening)
        if kind == "Associate":
            names = [
                Node("keyword", read.name(each.items[0]).text, [read.one(each.items[2])]) for each in items_of(parts[1])
            ]
            return Node("associate", "", [listed(names), listed(self.members())])
        if kind in ("Program", "Submodule", "Block_Data", "Block", "Forall_Construct", "Select_Type", "Critical"):
            self.members()
        if kind in HIDDEN:
            return Node("access", "components")
        return declaration(opening.item, read) or action(opening.item, read)

    def statement(self) -> Node:
        start = self.next
        opening = self.take()
        node = self.construct(opening)
        node.pos, node.name = opening.read.whole, opening.name
        has_members = node.kind in (*SCOPES.values(), "type-definition", "interface")
        node.code = opening.code if has_members else "".join(each.code for each in self.row[start : self.next])
        if node.kind in ("declare", "type-definition"):
            node.code = HIDING.sub("", node.code)
        if not has_members:
            for inner in descendants(node):
                if inner.kind not in ("assign", "call", "write") and inner.text != "statement":
                    inner.code = ""
        return node


def descendants(node: Node) -> Iterator[Node]:
    for child in node.children:
        if child.kind in ("list", "arm") or child.code:
            yield child
            if not child.code:
                yield from descendants(child)


def units_of(tree: Any, lines: list[Line]) -> list[Node]:
    """A main program without a PROGRAM statement ends the file."""
    row = [each for each in row_of(tree, lines) if "Main_Program0" not in map(kind_of, ancestors(each.item))]
    nesting, units = Nesting(row), []
    while nesting.next < len(row):
        units.append(nesting.statement())
    return units


def ancestors(item: Any) -> Iterator[Any]:
    while (item := item.parent) is not None:
        yield item
