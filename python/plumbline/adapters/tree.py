"""Questions about `program.json`, for the emitters."""

import re
from collections.abc import Iterator
from typing import Any

from plumbline.adapters.job import Node


def is_float(type_name: str) -> bool:
    return type_name.startswith("float")


def nodes_in(tree: Any) -> Iterator[Node]:
    """Every statement, expression and access in `tree`, outer ones first. Lowered forms are left out."""
    if isinstance(tree, dict):
        yield tree
        tree = [part for key, part in tree.items() if key not in ("unrolled", "steps")]
    for part in tree if isinstance(tree, list) else ():
        yield from nodes_in(part)


def reads_in(tree: Any) -> list[Node]:
    return [node["access"] for node in nodes_in(tree) if node.get("op") == "read"]


def written_in(tree: Any) -> list[str]:
    """The fields that statements store to, each once, in order."""
    names: list[str] = []
    for node in nodes_in(tree):
        target = node.get("target")
        names += [target["field"]] if isinstance(target, dict) else [target] if target else node.get("targets", [])
        names += [node["counter"]] if "counter" in node else []
    return list(dict.fromkeys(names))


def is_least_integer(value: float | str, type_name: str) -> bool:
    """Its magnitude is no literal of that type."""
    return type_name.startswith("int") and int(value) == -(2 ** (int(type_name.removeprefix("int")) - 1))


def constant_of(expr: Node) -> int | None:
    """The value of integer arithmetic on literals."""
    if not expr["type"].startswith("int"):
        return None
    if expr["op"] == "literal":
        return int(expr["value"])
    operands = [constant_of(operand) for operand in expr["operands"]]
    match expr["op"], operands:
        case "cast", [int(a)] if expr["type"] == "int64" or abs(a) < 128:
            return a
        case "negate", [int(a)]:
            return -a
        case "+" | "-" | "*" as op, [int(a), int(b)]:
            return a + b if op == "+" else a - b if op == "-" else a * b
    return None


def literal(value: float, type_name: str) -> Node:
    return {"op": "literal", "operands": [], "value": value, "type": type_name}


def operation(op: str, type_name: str, *operands: Node) -> Node:
    return {"op": op, "operands": list(operands), "type": type_name}


def place_of(field: str) -> Node:
    return {"field": field, "offset": [0, 0, 0], "level": None, "absolute": False, "indices": []}


def read(field: Node) -> Node:
    return {"op": "read", "operands": [], "access": place_of(field["name"]), "type": field["type"]}


def assign(field: Node, value: Node) -> Node:
    converted = value if value["type"] == field["type"] else operation("cast", field["type"], value)
    return {"kind": "assign", "target": place_of(field["name"]), "value": converted}


def safe_names(fields: dict[str, Node]) -> dict[str, str]:
    """Names that differ from each other, whatever the case, and from any word of a language."""
    return {
        name: f"{re.sub('[^a-z0-9]', '', name.lower()).lstrip('0123456789')[:20] or 'f'}_{n}"
        for n, name in enumerate(fields)
    }


def bound_text(bound: Node, size: str, shift: int = 0) -> str:
    offset = bound["offset"] + shift
    return plus(size, offset) if bound["from_end"] else str(offset)


def plus(name: str, offset: int) -> str:
    return f"{name} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else name


def indented(lines: list[str], by: str = "    ") -> list[str]:
    return [by + line for line in lines]
