"""The text of a live function, and the objects that its free names stand for."""

import ast
import inspect
import textwrap
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from plumbline.command import InputError


@dataclass
class Description:
    text: str
    doubt: str = ""  # What may differ from the build, so that a wrong result need not be the backend's fault.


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
