"""A live GT4Py stencil as one file for Plumbline's own parser.

The text of its body and of its functions is theirs. Types, constants and externals are the objects that Python gave
them. Nothing comes from GT4Py's IR, which would carry the faults of its front end into the oracle.
"""

import ast
import enum
import inspect
import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from gt4py.cartesian import gtscript

from plumbline.command import InputError
from plumbline.source import Description, Unparsed, look_up, parse, places_in, scope_of, unparse
from plumbline.values import as_python

HEADER = """\
import numpy as np
from gt4py.cartesian import gtscript
from gt4py.cartesian.gtscript import IJ, IJK, IK, JK, Field, GlobalTable, I, J, K
"""
CASTS = {"bool", "int", "float", "int32", "int64", "float32", "float64"}
# What the file itself needs, so that no constant or function may be called so.
RESERVED = {"np", "gtscript", "GlobalTable", *CASTS, *gtscript.builtins}


@dataclass
class Build:
    """What a stencil was built with."""

    externals: dict[str, Any]
    dtypes: dict[Any, Any]
    constants: dict[str, Any]  # By dotted name: module constants, as they were then.
    is_recorded: bool = True
    description: Description | None = None


def annotations_of(function: Any) -> dict[str, Any]:
    found: dict[str, Any] = getattr(function, "_gtscript_", {})
    return found


def record_build(builder: Any, stencil_class: Any) -> None:
    constants = annotations_of(builder.definition).get("nonlocals", {})
    stencil_class._plumbline_build = Build(dict(builder.externals), dict(getattr(builder, "dtypes", {})), constants)


def build_of(stencil: Any) -> Build:
    """Unless the build was watched, a stencil knows its numbers, and its definition the rest from its latest build."""
    if recorded := getattr(stencil, "_plumbline_build", None):
        assert isinstance(recorded, Build)
        return recorded
    known = annotations_of(stencil.definition_func)
    own = {
        name: eval(text, {"np": np, "inf": np.inf, "nan": np.nan})
        for name, text in stencil.constants.items()
        if "<" not in text
    }
    constants = {name: own.get(name, value) for name, value in known["nonlocals"].items()}
    return Build({**known["externals"], **own}, {}, constants, is_recorded=False)


def type_text(annotation: Any, dtypes: Mapping[Any, Any], integers: str) -> str:
    if isinstance(annotation, type) and issubclass(annotation, enum.IntEnum):
        return integers
    if not hasattr(annotation, "data_dims"):
        return as_python(np.dtype(annotation).type)
    dtype = np.dtype(dtypes[annotation.dtype] if isinstance(annotation.dtype, str) else annotation.dtype)
    shape = tuple(map(int, annotation.data_dims or dtype.shape))
    element = f"({as_python(dtype.base.type)}, {shape})" if shape else as_python(dtype.type)
    axes = "".join(map(str, annotation.axes))
    return f"Field[{axes}, {element}]" if axes else f"GlobalTable[{element}]"


@dataclass
class Writer:
    build: Build
    integers: str
    constants: dict[str, str] = field(default_factory=dict)
    functions: dict[Any, str] = field(default_factory=dict)
    texts: list[str] = field(default_factory=list)
    unparsed: Unparsed = field(default_factory=dict)
    used_externals: dict[str, Any] = field(default_factory=dict)

    def fresh(self, hint: str, taken: set[str], value: str | None = None) -> str:
        """Two modules may give one name different values."""
        name, taken = hint.replace(".", "_"), taken | RESERVED
        while name in taken or name in self.functions.values() or self.constants.get(name, value) != value:
            name += "_"
        return name

    def name_for(self, dotted: str, value: Any, taken: set[str]) -> str:
        if not inspect.isfunction(value):
            name = self.fresh(dotted, taken, as_python(value))
            self.constants[name] = as_python(value)
            return name
        function = value() if value.__qualname__.startswith("lazy_function.") else value
        if function not in self.functions:
            name = self.functions[function] = self.fresh(dotted.split(".")[-1], taken)
            definition = Rewriter(self, function, annotations_of(function).get("nonlocals", {})).function()
            definition.name = name
            self.texts.append(f"@gtscript.function\n{unparse(definition, function, self.unparsed)}")
        return self.functions[function]


class Rewriter(ast.NodeTransformer):
    """Makes each name from outside a function one of the new file's own."""

    def __init__(self, writer: Writer, live: Any, constants: Mapping[str, Any]) -> None:
        self.writer, self.live, self.tree, self.scope = writer, live, parse(live), scope_of(live)
        # GT4Py lets the constants of a called function replace the caller's, so those are taken as they are now.
        replaced = {name for value in constants.values() for name in annotations_of(value).get("nonlocals", {})}
        self.scope.update({name: value for name, value in constants.items() if name not in replaced})
        nodes = list(ast.walk(self.tree))
        self.locals = {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.locals |= {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        imports = [
            node for node in nodes if isinstance(node, ast.ImportFrom) and "__externals__" in (node.module or "")
        ]
        self.externals = {alias.name for node in imports for alias in node.names}

    def function(self) -> ast.FunctionDef:
        signature, arguments = inspect.signature(self.live).parameters, self.tree.args
        positional = [*arguments.posonlyargs, *arguments.args]
        for argument in [*positional, *arguments.kwonlyargs]:
            argument.annotation = None
        defaults = {
            name: self.expression(self.writer.name_for(f"default_{name}", each.default, self.locals))
            for name, each in signature.items()
            if each.default is not each.empty
        }
        arguments.defaults = [defaults[argument.arg] for argument in positional if argument.arg in defaults]
        arguments.kw_defaults = [defaults.get(argument.arg) for argument in arguments.kwonlyargs]
        return self.with_body()

    def stencil(self, built: Any) -> ast.FunctionDef:
        signature = inspect.signature(self.live).parameters
        parameters = [
            ast.arg(name, self.parameter_type(name, each.annotation, built)) for name, each in signature.items()
        ]
        self.tree.args = ast.arguments([], parameters, None, [], [], None, [])
        return self.with_body()

    def with_body(self) -> ast.FunctionDef:
        self.tree.body = [visited for statement in self.tree.body if (visited := self.visit(statement))]
        return self.tree

    @staticmethod
    def expression(text: str) -> ast.expr:
        return ast.parse(text, mode="eval").body

    def type_of(self, annotation: Any) -> ast.expr:
        dtypes = self.writer.build.dtypes
        while isinstance(annotation, str):
            words = {"np": np, **vars(gtscript), "int": int, "float": float}
            annotation = dtypes.get(annotation) or eval(
                annotation, {**words, **self.scope, **self.writer.build.externals, **dtypes}
            )
        return self.expression(type_text(annotation, dtypes, self.writer.integers))

    def parameter_type(self, name: str, annotation: Any, built: Any) -> ast.expr:
        try:
            return self.type_of(annotation)
        except (KeyError, NameError, TypeError):
            # A key of `dtypes`, which a stencil does not keep. It does keep what came of it.
            if built is None:
                raise InputError(f"the type of `{name}` is unknown: {annotation!r}") from None
            info = built.field_info.get(name) or built.parameter_info.get(name)
            return self.type_of(info if hasattr(info, "axes") else info.dtype if info else float)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        return None

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        text = ast.unparse(node.annotation)
        node.annotation = node.annotation if text in CASTS else self.type_of(text)
        node.value = self.visit(node.value) if node.value else None
        return node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        dotted = ast.unparse(node)
        return (
            self.resolved(dotted, node) if all(map(str.isidentifier, dotted.split("."))) else self.generic_visit(node)
        )

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self.resolved(node.id, node)

    def resolved(self, dotted: str, node: ast.AST) -> ast.AST:
        root = dotted.split(".")[0]
        if root in gtscript.builtins or root in self.locals or (root not in self.externals and root not in self.scope):
            return node
        value = look_up(dotted, self.writer.build.externals if root in self.externals else self.scope)
        if root in self.externals:
            self.writer.used_externals[dotted] = value
        return ast.Name(self.writer.name_for(dotted, value, self.locals), ast.Load())


def describe(stencil: Callable[..., Any], externals: Mapping[str, Any] | None = None) -> Description:
    """`stencil` is a stencil object, a lazy or frozen one, or a plain function with its `externals`."""
    built: Any = getattr(stencil, "implementation", getattr(stencil, "stencil_object", stencil))
    if inspect.isfunction(built):
        definition, build, options, built = built, Build(dict(externals or {}), {}, {}), {}, None
    elif hasattr(built, "definition_func") and not externals:
        definition, build, options = built.definition_func, build_of(built), built.options
    else:
        raise InputError(f"{stencil!r} is no stencil, or has its externals already")

    bits = {kind: options.get(f"literal_{kind.__name__}_precision", 64) for kind in (int, float)}
    settings = [f"literal_{kind.__name__}_precision=32" for kind in bits if bits[kind] == 32]
    if literals := [f"{kind.__name__}: {as_python(build.dtypes[kind])}" for kind in bits if kind in build.dtypes]:
        settings.append(f"dtypes={{{', '.join(literals)}}}")
    writer = Writer(build, f"np.int{bits[int]}")
    tree = Rewriter(writer, definition, build.constants).stencil(built)
    tree.name = writer.fresh(tree.name, set())

    constants = "".join(f"\n{name} = {value}" for name, value in writer.constants.items())
    backend = built.backend if built else "debug"
    decorator = f"@gtscript.stencil({', '.join([f'backend={backend!r}', *settings])})"
    own = f"{decorator}\n{unparse(tree, definition, writer.unparsed)}\n"
    text = "\n\n\n".join([(HEADER + constants).rstrip(), *writer.texts, own])
    unsure = [name for name, value in writer.used_externals.items() if not isinstance(value, numbers.Number)]
    is_sure = build.is_recorded or not unsure
    doubt = "" if is_sure else f"`{unsure[0]}` is taken from the latest stencil that was built from this definition"
    return Description(text, doubt, places_in(text, writer.unparsed))
