"""fparser's specification statements as nodes. Every way to say something of a name becomes a `declare`."""

import string
from typing import Any

from plumbline.fortran.expressions import Expressions, items_of, kind_of, name_of, parts_of
from plumbline.fortran.tree import Node, listed, none

ATTRIBUTE_STATEMENTS = (
    "Optional",
    "Save",
    "External",
    "Intrinsic",
    "Allocatable",
    "Pointer",
    "Target",
    "Value",
    "Volatile",
    "Protected",
    "Contiguous",
    "Asynchronous",
)


def attribute(text: str) -> Node:
    return Node("attribute", text)


def dimensions(spec: Any, read: Expressions) -> Node:
    if kind_of(spec) != "Assumed_Size_Spec":
        return Node("dimensions", "", read.all(spec), read.whole)
    last = Node("range", "", [read.one(spec.items[1]), Node("star", "*"), none()], read.whole)
    return Node("dimensions", "", [*read.all(spec.items[0]), last], read.whole)


def attributes(specs: Any, read: Expressions) -> list[Node]:
    return [
        dimensions(spec.items[1], read) if kind_of(spec).startswith("Dimension") else attribute(name_of(spec))
        for spec in items_of(specs)
    ]


def entity(item: Any, read: Expressions, shared: list[Node]) -> Node:
    """A name, perhaps with its own dimensions, length and initial value, which overrule the shared ones."""
    name, shape, length, initial = [*(items_of(getattr(item, "items", None)) or [item]), None, None, None][:4]
    if isinstance(name, str):
        name = item
    node = Node("entity", name_of(name), list(shared), read.find(name_of(name)))
    if shape is not None:
        node.children.append(dimensions(shape, read))
    if length is not None:
        node.children.append(Node("length", "", [read.one(length)]))
    if initial is not None and initial.items[0] == "=":
        node.children.append(Node("initial", "", [read.one(initial.items[1])]))
    return node


def declare(entities: list[Any], read: Expressions, shared: list[Node]) -> Node:
    return Node("declare", "", [entity(each, read, shared) for each in entities])


def use(parts: Any) -> Node:
    renames = [
        Node("rename", name_of(each.items[1]), [Node("name", name_of(each.items[2]))])
        if kind_of(each) == "Rename"
        else Node("rename", name_of(each), [Node("name", name_of(each))])
        for each in items_of(parts[4])
    ]
    return Node("use-only" if "ONLY" in parts[3] else "use", name_of(parts[2]), renames)


def implicit(specs: Any, read: Expressions) -> Node:
    if isinstance(specs, str):
        return Node("implicit")
    rules = []
    for spec in items_of(specs):
        ends = [(each.items[0].lower(), (each.items[1] or each.items[0]).lower()) for each in items_of(spec.items[1])]
        letters = "".join(letter for letter in string.ascii_lowercase if any(a <= letter <= b for a, b in ends))
        rules.append(Node("letters", letters, [read.type_spec(spec.items[0])]))
    return Node("implicit", "", rules)


def header(statement: Any, read: Expressions) -> Node:
    """The dummy arguments, the result's name, its type and the prefixes."""
    prefix, name, dummies, suffix = statement.items
    types = [each for each in items_of(prefix) if kind_of(each).endswith("Type_Spec")]
    is_function = kind_of(statement) == "Function_Stmt"
    result = suffix.items[0] if kind_of(suffix) == "Suffix" else name if is_function else None
    words = [attribute(name_of(each)) for each in items_of(prefix) if each not in types]
    spec = read.type_spec(types[0]) if types else none()
    read.find(name_of(name))
    return Node("header", "", [listed(read.all(dummies)), read.one(result), spec, listed(words)], read.whole)


def names_in(item: Any) -> list[Any]:
    if kind_of(item) == "Name":
        return [item]
    if kind_of(item) in ("Part_Ref", "Array_Element", "Substring", "Array_Section"):
        return names_in(item.items[0])
    return [
        name
        for each in items_of(getattr(item, "items", item if isinstance(item, list) else None))
        for name in names_in(each)
    ]


def declaration(statement: Any, read: Expressions) -> Node | None:
    kind, parts = kind_of(statement).removesuffix("_Stmt"), parts_of(statement)
    if kind in ("Type_Declaration", "Data_Component_Def"):
        return declare(items_of(parts[2]), read, [read.type_spec(parts[0]), *attributes(parts[1], read)])
    if kind in ("Procedure_Declaration", "Proc_Component_Def"):
        names = [each if kind_of(each) == "Name" else each.items[0] for each in items_of(parts[2])]
        return declare(names, read, [attribute("procedure")])
    if kind == "Save" and parts[1] is None:
        return Node("save-all")
    if kind in ATTRIBUTE_STATEMENTS:
        names = [each for each in items_of(parts[-1]) if not str(each).startswith("/")]
        return declare(names, read, [attribute(kind.lower())])
    if kind == "Intent":
        return declare(items_of(parts[1]), read, [attribute(f"intent({name_of(parts[0])})")])
    if kind == "Dimension":
        return Node("declare", "", [entity(name, read, [dimensions(spec, read)]) for name, spec in parts[0]])
    if kind == "Parameter":
        pairs = [each.items for each in items_of(parts[1])]
        named = [entity(name, read, [attribute("parameter"), Node("initial", "", [read.one(x)])]) for name, x in pairs]
        return Node("declare", "", named)
    if kind == "Common":
        return declare([each for _, block in parts[0] for each in items_of(block)], read, [attribute("common")])
    if kind == "Equivalence":
        return declare(names_in(parts[1]), read, [attribute("equivalence")])
    if kind == "Data":
        sets = [Node("set", "", [listed(read.all(each)) for each in pair.items], read.whole) for pair in parts]
        return Node("data", "", sets)
    if kind == "Access":
        return Node("access", parts[0].lower(), [Node("name", name_of(each)) for each in items_of(parts[1])])
    if kind == "Procedure":
        return Node("specifics", "", [Node("name", name_of(each), [], read.whole) for each in items_of(parts[0])])
    if kind == "Enumerator_Def":
        return declare(
            [each if kind_of(each) == "Name" else each.items[0] for each in items_of(parts[1])],
            read,
            [attribute("enumerator")],
        )
    if kind in ("Specific_Binding", "Generic_Binding", "Final_Binding"):
        return Node("binding", name_of(statement))
    if kind == "Use":
        return use(parts)
    return implicit(parts[0], read) if kind == "Implicit" else None
