"""Records a call of a cartesian stencil."""

import itertools
from typing import Any

import numpy as np
from gt4py.cartesian.definitions import AccessKind

from plumbline.calls import Call, Recording
from plumbline.command import InputError
from plumbline.live import build_of, describe
from plumbline.source import Description
from plumbline.values import memory_of, on_host, share_memory
from plumbline.watch import name_of


def description_of(stencil: Any) -> Description:
    """A build that was seen is described only once."""
    build = build_of(stencil)
    build.description = build.description or describe(stencil)
    return build.description


class StencilRecording(Recording):
    def __init__(self, stencil: Any, domain: Any, origins: Any, arguments: dict[str, Any]) -> None:
        super().__init__(name_of(stencil))
        self.stencil, self.domain, self.origins = stencil, domain, origins
        self.given = {name: value for name, value in arguments.items() if value is not None}
        with self.quietly():
            self.before = {name: on_host(value).copy() for name, value in self.given.items()}

    def call(self) -> Call:
        stencil = self.stencil
        fields = {name: info for name, info in stencil.field_info.items() if info and name in self.given}
        after = {name: on_host(self.given[name]).copy() for name in fields}
        self.require_apart(after)
        return Call(
            name=self.name,
            description=description_of(stencil),
            was_build_seen=build_of(stencil).is_recorded,
            backend=f"gt4py:{stencil.backend}",
            domain=[int(size) for size in self.domain],
            origins={name: [int(at) for at in self.origins[name][: len(info.axes)]] for name, info in fields.items()},
            before=self.before,
            after=after,
            memory={name: memory_of(self.given[name]) for name in fields},
        )

    def require_apart(self, after: dict[str, np.ndarray]) -> None:
        """The oracle gives each parameter memory of its own."""
        written = {name for name in after if self.stencil.field_info[name].access & AccessKind.WRITE}
        written |= {name for name in after if self.before[name].tobytes() != after[name].tobytes()}
        for a, b in itertools.combinations(sorted(after), 2):
            if {a, b} & written and share_memory(self.given[a], self.given[b]):
                raise InputError(f"`{a}` and `{b}` share memory, which the call changes")
