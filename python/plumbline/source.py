"""The text of a live function, and the objects that its free names stand for."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from plumbline.command import InputError


@dataclass
class Place:
    """Where a statement stands in the user's own file."""

    file: str
    line: int
    last_line: int
    text: str = field(repr=False)  # Of the whole file.


Unparsed = dict[str, dict[int, Place]]  # By the new text of a function, and by the line in that.


@dataclass
class Description:
    text: str
    doubt: str = ""  # What may differ from the build, so that a wrong result need not be the backend's fault.
    places: dict[int, Place] = field(default_factory=dict)  # By the line of `text`.


def scope_of(function: Any) -> dict[str, Any]:
    scope = dict(function.__globals__)
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            scope[name] = cell.cell_contents
        except ValueError:
            continue
    return scope


def look_up(dotted: str, scope: Mapping[str, Any]) -> Any:
    if dotted in scope:
        return scope[dotted]
    owner, _, attribute = dotted.rpartition(".")
    if not owner:
        raise InputError(f"there is no value for `{dotted}`")
    return getattr(look_up(owner, scope), attribute)


def parse(function: Any) -> ast.FunctionDef:
    try:
        text = inspect.getsource(function)
    except (OSError, TypeError) as error:
        raise InputError(f"the text of `{function.__name__}` is in no file") from error
    # Under a statement of its own, since a comment or a string at the margin would keep it from being dedented.
    tree = ast.parse(f"if 1:\n{textwrap.indent(text, ' ')}")
    definition = next(node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef))
    definition.decorator_list, definition.returns = [], None
    return definition


def unparse(tree: ast.FunctionDef, function: Any, unparsed: Unparsed) -> str:
    """`tree` comes from `parse(function)`. It notes where each statement came from."""
    text = ast.unparse(tree)
    lines, start = inspect.findsource(inspect.unwrap(function))
    whole, file = "".join(lines), inspect.unwrap(function).__code__.co_filename
    old, new = ([node for node in ast.walk(root) if isinstance(node, ast.stmt)] for root in (tree, ast.parse(text)))
    # `parse` has put a line before the function's first.
    unparsed[text] = {
        after.lineno: Place(file, start - 1 + before.lineno, start - 1 + (before.end_lineno or before.lineno), whole)
        for before, after in zip(old, new)
        if hasattr(before, "lineno") and len(old) == len(new)
    }
    return text


def places_in(text: str, unparsed: Unparsed) -> dict[int, Place]:
    starts = {part: text.count("\n", 0, text.index(part)) for part in unparsed}
    return {starts[part] + line: place for part, places in unparsed.items() for line, place in places.items()}
