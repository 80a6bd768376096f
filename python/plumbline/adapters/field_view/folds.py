"""A loop that only reduces over a data dimension, as `neighbor_sum`, `min_over` or `max_over`.

These need an unstructured grid, so a fold is a program of its own, on the columns laid out in one row of cells.
"""

from dataclasses import dataclass

from plumbline.adapters.field_view.expressions import Expressions, Value
from plumbline.adapters.job import Node
from plumbline.adapters.tree import constant_of, is_float, nodes_in, read, reads_in

REDUCERS = {"+": "neighbor_sum", "min": "min_over", "max": "max_over"}


@dataclass
class Fold:
    target: Node
    op: str
    term: Node
    counter: Node
    length: int


def fold_in(loop: Node, before: Node | None, fields: dict[str, Node], is_counter_read: bool) -> Fold | None:
    """`before` is the statement before it. A sum must start from zero, or its terms would be added in another order."""
    if loop["kind"] != "for" or is_counter_read or [each["kind"] for each in loop["body"]] != ["assign"]:
        return None
    start, length, step = map(constant_of, loop["range"])
    value, target, counter = (
        loop["body"][0]["value"],
        fields[loop["body"][0]["target"]["field"]],
        fields[loop["counter"]],
    )
    if (start, step) != (0, 1) or not length or value["op"] not in REDUCERS or value["operands"][0] != read(target):
        return None
    if value["op"] == "+" and is_float(target["type"]) and not starts_from_zero(before, target):
        return None
    term = value["operands"][1]
    series = [access for access in reads_in(term) if access["indices"]]
    walks = all(
        each["indices"] == [read(counter)] and fields[each["field"]]["data_dims"] == [length] for each in series
    )
    others = [access["field"] for access in reads_in(term)]
    is_plain = target["name"] not in others and others.count(counter["name"]) == len(series)
    if (
        not series
        or not walks
        or not is_plain
        or any(node.get("op") in ("level", "%", "select") for node in nodes_in(term))
    ):
        return None
    return Fold(target, value["op"], term, counter, length)


def starts_from_zero(before: Node | None, target: Node) -> bool:
    if not before or before["kind"] != "assign" or before["target"]["field"] != target["name"]:
        return False
    return bool(before["value"].get("value") == 0)


def fold_text(name: str, fold: Fold, fields: dict[str, Node]) -> tuple[str, list[Node]]:
    """The operator, and the accesses that its parameters stand for."""
    accesses = [read(fold.target)["access"]]
    local = f"Local{name}"

    def leaf(expr: Node) -> Value:
        accesses.append(expr["access"])
        return Value(f"x{len(accesses) - 1}", frozenset({"Cell"}))

    term = Expressions(leaf, lambda value: value, ("Cell",))(fold.term).text
    reduced = f"{REDUCERS[fold.op]}({term}, axis={local})"
    result = f"x0 + {reduced}" if fold.op == "+" else f"{fold.op}imum(x0, {reduced})"
    parameters = [
        f"x{n}: Field[Dims[Cell, {local + ', ' if access['indices'] else ''}K], {fields[access['field']]['type']}]"
        for n, access in enumerate(accesses)
    ]
    lines = [
        f'{local} = gtx.Dimension("{local}", kind=gtx.DimensionKind.LOCAL)\n\n',
        "@gtx.field_operator(grid_type=gtx.GridType.UNSTRUCTURED)",
        f"def {name}({', '.join(parameters)}):",
        f"    return {result}",
    ]
    return "\n".join(lines), accesses
