"""A live program or operator of gt4py.next as one file for Plumbline's own parser.

The text of each body is its own, and each free name is the object that Python gives it. Nothing comes from GT4Py's IR.
"""

import ast
import builtins
import dataclasses
import enum
import inspect
import keyword
import math
import typing
from collections.abc import Iterator, Mapping
from typing import Any

import gt4py.next as gtx
import numpy as np
from gt4py.next.ffront import fbuiltins

from plumbline.command import InputError
from plumbline.source import Unparsed, look_up, parse, scope_of, unparse

HEADER = "import dataclasses\nimport typing\n\nimport gt4py.next as gtx\nfrom gt4py.eve.utils import FrozenNamespace\n"
EXPERIMENTAL = ("concat_where", "as_offset")
NAMESPACE = "constants_"


def is_program(entry: Any) -> bool:
    return hasattr(entry, "with_static_params")


def is_scalar_type(value: Any) -> bool:
    return isinstance(value, type) and issubclass(value, (np.generic, int, float)) and not issubclass(value, enum.Enum)


def members_of(collection: Any) -> list[str] | None:
    """The names in a named collection, or in its class."""
    if dataclasses.is_dataclass(collection):
        return [each.name for each in dataclasses.fields(collection)]
    return list(collection._fields) if hasattr(collection, "_fields") else None


def number_text(number: Any) -> str:
    plain = number.item() if isinstance(number, np.generic) else number
    if isinstance(plain, bool):
        return repr(plain)
    text = f'float("{plain}")' if isinstance(plain, float) and not math.isfinite(plain) else repr(plain)
    return f"gtx.{number.dtype}({text})" if isinstance(number, np.generic) else text


def local_names(tree: ast.AST) -> set[str]:
    stored = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return stored | {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}


def callees_of(entry: Any, seen: set[Any]) -> Iterator[Any]:
    """`entry` and all that it may call."""
    if entry.definition not in seen:
        seen.add(entry.definition)
        yield entry
        scope, code = scope_of(entry.definition), entry.definition.__code__
        for value in (scope.get(name) for name in (*code.co_names, *code.co_freevars)):
            if hasattr(value, "definition_stage") and hasattr(value, "foast_stage"):
                yield from callees_of(value, seen)


class Writer:
    def __init__(self, entry: Any) -> None:
        codes = [each.definition.__code__ for each in callees_of(entry, set())]
        self.taken = {"gtx", "typing", "dataclasses", "FrozenNamespace", NAMESPACE}.union(
            *(code.co_varnames for code in codes)
        )
        self.imports: set[str] = set()
        self.names: dict[Any, str] = {}
        self.header: list[str] = []
        self.members: list[str] = []
        self.definitions: list[str] = []
        self.unparsed: Unparsed = {}
        self.tables: set[str] = set()  # The names under which a call may give one.
        self.changed: list[str] = []  # The free names that stood for something else when their operator was defined.

    def text(self) -> str:
        imports = [
            f"from gt4py.next{'.ffront.experimental' * (name in EXPERIMENTAL)} import {name}"
            for name in sorted(self.imports)
        ]
        namespace = [f"{NAMESPACE} = FrozenNamespace({', '.join(self.members)})"] * bool(self.members)
        return "\n\n\n".join([HEADER + "\n".join([*imports, "", *self.header, *namespace]), *self.definitions]) + "\n"

    def fresh(self, hint: str) -> str:
        name = hint if hint.isidentifier() else "name"
        while name in self.taken or keyword.iskeyword(name):
            name += "_"
        self.taken.add(name)
        return name

    def constant(self, hint: str, text: str) -> str:
        if text not in self.names:
            self.names[text] = self.fresh(hint)
            self.header.append(f"{self.names[text]} = {text}")
        return self.names[text]

    def member(self, dotted: str, text: str) -> str:
        if (dotted, text) not in self.names:
            self.names[dotted, text] = self.fresh(dotted.replace(".", "_"))
            self.members.append(f"{self.names[dotted, text]}={text}")
        return f"{NAMESPACE}.{self.names[dotted, text]}"

    def dimension(self, dimension: Any) -> str:
        is_local = dimension.kind == gtx.DimensionKind.LOCAL
        self.tables |= {dimension.value} if is_local else set()
        text = f"gtx.Dimension({dimension.value!r}, kind=gtx.DimensionKind.{dimension.kind.name})"
        return self.constant(dimension.value + "Dim" * is_local, text)

    def field_type(self, dimensions: Any, element: Any) -> str:
        return f"gtx.Field[gtx.Dims[{', '.join(map(self.dimension, dimensions)) or '()'}], {self.text_of(element)}]"

    def collection(self, kind: Any) -> str:
        if kind not in self.names:
            name, hints = self.names.setdefault(kind, self.fresh(kind.__name__)), typing.get_type_hints(kind)
            body = "".join(f"    {member}: {self.text_of(hints[member])}\n" for member in members_of(kind) or ())
            heading = (
                f"@dataclasses.dataclass\nclass {name}"
                if dataclasses.is_dataclass(kind)
                else f"class {name}(typing.NamedTuple)"
            )
            self.header.append(f"\n\n{heading}:\n{body}\n")
        return self.names[kind]

    def type_text(self, hint: Any) -> str | None:
        origin, parts = typing.get_origin(hint), typing.get_args(hint)
        if origin is typing.Annotated or origin is typing.Final:
            return self.type_text(parts[0])
        if origin is tuple:
            return f"tuple[{', '.join(map(self.text_of, parts))}]"
        if origin is gtx.Field:
            return self.field_type(
                parts[0] if isinstance(parts[0], (list, tuple)) else typing.get_args(parts[0]), parts[1]
            )
        if is_scalar_type(hint):
            self.imports |= {str(np.dtype(hint))} - {"bool"}
            return str(np.dtype(hint))
        if type(hint).__name__ == "TypeAliasType":
            return self.type_text(hint.__value__)
        return self.collection(hint) if isinstance(hint, type) and members_of(hint) is not None else None

    def text_of(self, value: Any) -> str:
        if isinstance(value, enum.Enum):
            return self.text_of(value.value)
        if isinstance(value, (bool, int, float, np.generic)):
            return number_text(value)
        if isinstance(value, gtx.Dimension):
            return self.dimension(value)
        if isinstance(value, gtx.FieldOffset):
            self.tables.add(str(value.value))
            source, target = self.dimension(value.source), ", ".join(map(self.dimension, value.target))
            return self.constant(
                str(value.value), f"gtx.FieldOffset({value.value!r}, source={source}, target=({target},))"
            )
        if isinstance(value, fbuiltins.BuiltInFunction):
            name = str(value.name).rsplit(".", 1)[-1]
            self.imports.add(name)
            return name
        if hasattr(value, "definition_stage"):
            return self.define(value)
        if text := self.type_text(value):
            return text
        if (members := members_of(value)) is not None:
            return (
                f"{self.collection(type(value))}({', '.join(self.text_of(getattr(value, each)) for each in members)})"
            )
        if isinstance(value, tuple):
            return f"({', '.join(map(self.text_of, value))},)"
        raise InputError(f"an operator cannot use {value!r}")

    def decorator_of(self, entry: Any) -> str:
        options = {key: self.text_of(value) for key, value in getattr(entry.definition_stage, "attributes", {}).items()}
        name = "program" if is_program(entry) else "scan_operator" if options else "field_operator"
        if grid_type := entry.definition_stage.grid_type:
            options["grid_type"] = f"gtx.GridType.{grid_type.name}"
        listed = ", ".join(f"{key}={text}" for key, text in options.items())
        return f"@gtx.{name}({listed})" if listed else f"@gtx.{name}"

    def define(self, entry: Any, merged: Mapping[str, str] | None = None) -> str:
        """`merged` has the parameters of a program that give way to others."""
        key = (entry.definition, repr(getattr(entry.definition_stage, "attributes", None)))
        if key not in self.names:
            tree = Rewriter(self, entry, merged or {}).function()
            tree.name = self.names[key] = self.fresh(tree.name)
            self.definitions.append(f"{self.decorator_of(entry)}\n{unparse(tree, entry.definition, self.unparsed)}")
        return self.names[key]


def hints_of(function: Any) -> dict[str, Any]:
    hints, scope = inspect.get_annotations(function), scope_of(function)
    return {name: eval(hint, scope) if isinstance(hint, str) else hint for name, hint in hints.items()}


class Rewriter(ast.NodeTransformer):
    """Makes each name from outside a function one of the new file's own."""

    def __init__(self, writer: Writer, entry: Any, merged: Mapping[str, str]) -> None:
        self.writer, self.live, self.merged = writer, entry.definition, merged
        self.tree, self.scope = parse(self.live), {**vars(builtins), **scope_of(self.live)}
        self.locals = local_names(self.tree)
        captured = (entry.past_stage if is_program(entry) else entry.foast_stage).closure_vars
        writer.changed += [name for name, value in captured.items() if self.scope.get(name, value) is not value]

    def function(self) -> ast.FunctionDef:
        hints, arguments = hints_of(self.live), self.tree.args
        arguments.args = [
            each
            for each in (*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs)
            if each.arg not in self.merged
        ]
        for each in arguments.args:
            each.annotation = ast.Name(self.writer.text_of(hints[each.arg]))
        defaults = (
            each.default for each in inspect.signature(self.live).parameters.values() if each.default is not each.empty
        )
        arguments.defaults = [ast.Name(self.writer.text_of(each)) for each in defaults]
        arguments.posonlyargs, arguments.kwonlyargs, arguments.kw_defaults = [], [], []
        self.tree.returns = ast.Name(self.writer.text_of(hints["return"])) if hints.get("return") else None
        self.tree.body = [self.visit(statement) for statement in self.tree.body]
        return self.tree

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return ast.Assign([node.target], self.visit(node.value), lineno=node.lineno) if node.value else ast.Pass()

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        dotted = ast.unparse(node)
        is_free = all(map(str.isidentifier, dotted.split("."))) and dotted.split(".")[0] not in self.locals
        return self.resolved(dotted) if is_free else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(self.merged.get(node.id, node.id)) if node.id in self.locals else self.resolved(node.id)

    def resolved(self, dotted: str) -> ast.AST:
        value = look_up(dotted, self.scope)
        text = self.writer.text_of(value)
        return ast.Name(
            self.writer.member(dotted, text) if isinstance(value, (enum.Enum, int, float, np.generic, tuple)) else text
        )


def describe_entry(entry: Any) -> tuple[str, str]:
    """The file, and the name that `entry` has in it."""
    writer = Writer(entry)
    name = writer.define(entry)
    return writer.text(), name
