"""Calls a program of gt4py.next on arrays. A finding's script holds this file's text, so it needs only GT4Py."""

import dataclasses
import sys
import tempfile
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gt4py.next as gtx
import numpy as np

from plumbline.adapters.guards import guard_zones


def load(source: str) -> Any:
    """GT4Py reads a function's text from its file, so there must be one."""
    gtx.config.BUILD_JOBS = 0  # Its pool of processes would run this script again in each.
    folder = tempfile.TemporaryDirectory(dir=".")
    path = Path(folder.name, "stencil.py").resolve()
    path.write_text(source, "utf-8")
    module = sys.modules["stencil"] = types.ModuleType("stencil")
    vars(module).update(__file__=str(path), __folder__=folder)
    exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def dimension_of(described: dict[str, str]) -> Any:
    return gtx.Dimension(described["name"], gtx.DimensionKind(described["kind"]))


@dataclasses.dataclass
class Arguments:
    module: Any
    backend: Any
    arrays: dict[str, np.ndarray]
    origins: dict[str, tuple[int, ...]]
    guarded: Callable[[str, Any], Any]
    fields: dict[str, Any] = dataclasses.field(default_factory=dict)

    def domain_of(self, described: dict[str, Any]) -> Any:
        shape = self.arrays[described["name"]].shape
        ranges = zip(described["dimensions"], self.origins.get(described["name"]) or [0] * len(shape), shape)
        return gtx.domain({dimension_of(each): (-origin, length - origin) for each, origin, length in ranges})

    def value_of(self, parameter: dict[str, Any]) -> Any:
        name = parameter["name"]
        if "members" in parameter:
            members = tuple(map(self.value_of, parameter["members"]))
            return getattr(self.module, parameter["class"])(*members) if "class" in parameter else members
        if "dimensions" not in parameter:
            return bool(self.arrays[name]) if self.arrays[name].dtype == bool else self.arrays[name][()]
        field = gtx.as_field(self.domain_of(parameter), self.arrays[name], allocator=self.backend)
        self.fields[name] = gtx.common._field(self.guarded(name, field.ndarray), domain=field.domain)
        return self.fields[name]

    def offset_provider(self, tables: list[dict[str, Any]]) -> dict[str, Any]:
        """Compiled backends want a table for each sparse field, even if only single slots are taken."""
        provider = {}
        sparse = [
            each.domain
            for each in self.fields.values()
            if any(dimension.kind == gtx.DimensionKind.LOCAL for dimension in each.domain.dims[1:2])
        ]
        for domain in sorted(sparse, key=lambda each: each.ranges[0].stop):
            zeros = np.zeros((domain.ranges[0].stop, domain.shape[1]), np.int32)
            rows, local = domain.dims[:2]
            provider[local.value] = gtx.as_connectivity([rows, local], rows, zeros, allocator=self.backend)
        for table in tables:
            neighbours, entries = (
                dimension_of(table["neighbours"] or table["dimensions"][0]),
                self.arrays[table["name"]],
            )
            provider[table["name"]] = gtx.as_connectivity(
                self.domain_of(table), neighbours, entries, allocator=self.backend
            )
        return provider


def call_entry(
    entry: Any,
    module: Any,
    signature: dict[str, Any],
    arrays: dict[str, np.ndarray],
    origins: dict[str, tuple[int, ...]],
) -> None:
    with guard_zones() as guarded:
        given = Arguments(module, entry.backend, arrays, origins, guarded)
        named = {parameter["name"]: given.value_of(parameter) for parameter in signature["parameters"]}
        out = {} if hasattr(entry, "with_static_params") else {"out": named.pop("out")}
        entry(*named.values(), **out, offset_provider=given.offset_provider(signature["tables"]))
    arrays.update({name: np.array(field.ndarray) for name, field in given.fields.items()})
