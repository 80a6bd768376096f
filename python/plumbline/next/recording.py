"""Records a call of a program or an operator of gt4py.next."""

import ast
import inspect
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import gt4py.next as gtx
import numpy as np

from plumbline.calls import Call, Recording
from plumbline.command import InputError
from plumbline.next.describe import Writer, hints_of, is_program, is_scalar_type, members_of
from plumbline.source import Description, parse, places_in
from plumbline.values import memory_of, on_host, share_memory
from plumbline.watch import full_name

SKIPPED, NO_INDEX = -1, -2


def backend_of(entry: Any) -> str:
    name = getattr(entry.backend, "name", "")
    return next((each for each in ("roundtrip", "gtfn", "dace") if each in name), "embedded")


def is_field(value: Any) -> bool:
    return hasattr(value, "ndarray") and hasattr(value, "domain")


def leaves_of(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Under the names that they have in a data file."""
    names = None if is_field(value) else members_of(value)
    if names is None and not isinstance(value, tuple):
        yield name, value
        return
    for key, member in enumerate(value) if names is None else ((each, getattr(value, each)) for each in names):
        yield from leaves_of(f"{name}.{key}", member)


def is_same_field(a: Any, b: Any) -> bool:
    return is_field(a) and is_field(b) and a.ndarray is b.ndarray and a.domain == b.domain


def origin_of(field: Any) -> list[int]:
    return [-int(each.start) for each in field.domain.ranges]


def entries_of(name: str, table: Any) -> np.ndarray:
    """Only -1 is a skip, and only in a table that says so."""
    entries = on_host(table.ndarray)
    if table.skip_value not in (None, SKIPPED):
        raise InputError(f"the table `{name}` skips {table.skip_value}, and backends agree only on -1")
    return np.where(entries == SKIPPED, NO_INDEX, entries) if table.skip_value is None else entries.copy()


def outputs_in(program: Any) -> set[str]:
    outs = (
        node.value
        for node in ast.walk(parse(program.definition))
        if isinstance(node, ast.keyword) and node.arg == "out"
    )
    return {node.id for out in outs for node in ast.walk(out) if isinstance(node, ast.Name)}


class Wrapper:
    """The program of one statement that a direct call of an operator amounts to."""

    def __init__(self, writer: Writer) -> None:
        self.writer = writer
        self.values: dict[str, Any] = {}
        self.parameters: list[str] = []

    def type_of(self, value: Any, hint: Any) -> str:
        if is_field(value):
            return self.writer.field_type(value.domain.dims, value.dtype.scalar_type)
        if members_of(value) is not None:
            return self.writer.collection(type(value))
        return self.writer.text_of(hint if is_scalar_type(hint) else np.int32 if type(value) is int else type(value))

    def argument(self, name: str, value: Any, hint: Any = None) -> str:
        if type(value) is tuple:
            hints = itertools.chain(getattr(hint, "__args__", ()), itertools.repeat(None))
            return f"({', '.join(self.argument(f'{name}_{n}', *each) for n, each in enumerate(zip(value, hints)))},)"
        if same := [other for other, known in self.values.items() if is_same_field(known, value)]:
            return same[0]
        while name in self.values or name in self.writer.names.values() or name in self.writer.imports:
            name += "_"
        self.writer.taken.add(name)
        self.values[name] = value
        self.parameters.append(f"{name}: {self.type_of(value, hint)}")
        return name

    def domain(self, given: Any) -> str:
        if isinstance(given, tuple) and not hasattr(given, "dims"):
            return f"({', '.join(map(self.domain, given))},)"
        box = gtx.domain(given)
        ranges = (
            f"{self.writer.dimension(dim)}: ({int(each.start)}, {int(each.stop)})"
            for dim, each in zip(box.dims, box.ranges)
        )
        return f"{{{', '.join(ranges)}}}"

    def write(self, operator: Any, given: Mapping[str, Any], out: Any, domain: Any) -> None:
        callee, hints = self.writer.define(operator), hints_of(operator.definition)
        arguments = [f"{name}={self.argument(name, value, hints[name])}" for name, value in given.items()]
        arguments.append(f"out={self.argument('out', out)}")
        arguments += [] if domain is None else [f"domain={self.domain(domain)}"]
        heading = f"@gtx.program\ndef {self.writer.fresh(f'call_{callee}')}({', '.join(self.parameters)}):"
        self.writer.definitions.append(f"{heading}\n    {callee}({', '.join(arguments)})")


def name_of_entry(entry: Any) -> str:
    return f"{full_name(getattr(entry, 'definition', None))} on {backend_of(entry)}"


class EntryRecording(Recording):
    def __init__(self, entry: Any, positional: Sequence[Any], arguments: Mapping[str, Any]) -> None:
        super().__init__(name_of_entry(entry))
        self.entry, self.result = entry, None
        with self.quietly():
            named = dict(arguments)
            self.provider = named.pop("offset_provider", None) or {}
            named.pop("enable_jit", None)
            self.out: Any = None if is_program(entry) else named.pop("out", None)
            self.domain: Any = None if is_program(entry) else named.pop("domain", None)
            self.given = self.bind(positional, named)
            fields = (
                leaf for value in (*self.given.values(), self.out) for _, leaf in leaves_of("", value) if is_field(leaf)
            )
            self.before = {id(field): on_host(field.ndarray).copy() for field in fields}

    def bind(self, positional: Sequence[Any], named: Mapping[str, Any]) -> dict[str, Any]:
        signature = inspect.signature(self.entry.definition)
        is_scan = bool(getattr(self.entry.definition_stage, "attributes", None))
        bound = signature.replace(parameters=list(signature.parameters.values())[is_scan:]).bind(*positional, **named)
        bound.apply_defaults()
        return dict(bound.arguments)

    def write_program(self, writer: Writer) -> tuple[dict[str, Any], list[Any]]:
        """Gives its parameters, and the values of those that it writes. One field under two names becomes one."""
        if not is_program(self.entry):
            out, wrapper = self.result if self.out is None else self.out, Wrapper(writer)
            wrapper.write(self.entry, self.given, out, self.domain)
            return wrapper.values, [out]
        outputs = outputs_in(self.entry)
        merged: dict[str, str] = {}
        for output in (name for name in self.given if name in outputs and name not in merged):
            merged |= {
                name: output
                for name, value in self.given.items()
                if name != output and is_same_field(value, self.given[output])
            }
        writer.define(self.entry, merged)
        parameters = {name: value for name, value in self.given.items() if name not in merged}
        return parameters, [value for name, value in parameters.items() if name in outputs]

    def start_of(self, field: Any) -> np.ndarray:
        """An operator that is called without `out` makes its result."""
        return self.before[id(field)] if id(field) in self.before else np.zeros_like(on_host(field.ndarray))

    def call(self) -> Call:
        writer = Writer(self.entry)
        parameters, outputs = self.write_program(writer)
        leaves = dict(leaf for parameter in parameters.items() for leaf in leaves_of(*parameter))
        fields = {name: leaf for name, leaf in leaves.items() if is_field(leaf)}
        require_apart(fields, {id(leaf) for output in outputs for _, leaf in leaves_of("", output)})
        tables = {name: table for name, table in self.provider.items() if name in writer.tables and is_field(table)}
        before = {
            name: self.start_of(leaf) if name in fields else np.asarray(getattr(leaf, "value", leaf))
            for name, leaf in leaves.items()
        }
        is_stale = writer.changed and backend_of(self.entry) != "embedded"
        doubt = f"`{writer.changed[0]}` has changed since its operator was defined" if is_stale else ""
        return Call(
            name=self.name,
            description=Description(text := writer.text(), doubt, places_in(text, writer.unparsed)),
            was_build_seen=True,
            backend=f"gt4py-next:{backend_of(self.entry)}",
            domain=None,
            origins={name: origin_of(field) for name, field in {**tables, **fields}.items() if any(origin_of(field))},
            before={**{name: entries_of(name, table) for name, table in tables.items()}, **before},
            after={name: on_host(field.ndarray).copy() for name, field in fields.items()},
            memory={name: memory_of(field.ndarray) for name, field in fields.items()},
        )


def require_apart(fields: Mapping[str, Any], written: set[int]) -> None:
    """The oracle gives each parameter memory of its own."""
    for output in (name for name, field in fields.items() if id(field) in written):
        for name, field in fields.items():
            if name != output and share_memory(field.ndarray, fields[output].ndarray):
                raise InputError(f"`{name}` and `{output}` share memory, which the call changes")
