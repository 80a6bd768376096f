"""Sees the calls of GT4Py's stencils and programs.

GT4Py and NumPy read their settings when they are imported, so this imports neither until the user's code has.
"""

import contextlib
import contextvars
import functools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from time import perf_counter
from types import ModuleType
from typing import TYPE_CHECKING, Any

from plumbline.import_hook import after_import

if TYPE_CHECKING:
    from plumbline.calls import Call

Method = Callable[..., Any]


@dataclass
class Unchecked:
    """A call that was seen, and cannot be judged."""

    name: str
    reason: str


Watcher = Callable[["Call | Unchecked"], None]
watchers: list[tuple[Watcher, Callable[[str], bool]]] = []
is_inside_next = contextvars.ContextVar("is_inside_next", default=False)


def audience_of(name: str) -> list[Watcher]:
    return [watcher for watcher, wants in watchers if wants(name)]


def tell(seen: "Call | Unchecked", audience: list[Watcher] | None = None) -> None:
    for watcher in audience_of(seen.name) if audience is None else audience:
        watcher(seen)


def full_name(function: Any) -> str:
    return f"{function.__module__}.{function.__qualname__}" if hasattr(function, "__qualname__") else "a stencil"


def name_of(stencil: Any) -> str:
    return f"{full_name(getattr(stencil, 'definition_func', None))} on {stencil.backend}"


def wrap(owner: Any, name: str, wrapper: Method) -> None:
    """While anyone watches, the method becomes `wrapper(method, self, ...)`."""
    method = vars(owner).get(name) if owner else None
    if method is None or hasattr(method, "is_watched"):
        return

    @functools.wraps(method)
    def watched(*positional: Any, **arguments: Any) -> Any:
        __tracebackhide__ = True
        return wrapper(method, *positional, **arguments) if watchers else method(*positional, **arguments)

    watched.is_watched = True  # type: ignore[attr-defined]
    setattr(owner, name, watched)


def family_of(base: Any) -> Iterator[type]:
    yield base
    for subclass in base.__subclasses__():
        yield from family_of(subclass)


def hide_time(exec_info: dict[str, Any], before: float, after: float) -> None:
    """Moves GT4Py's earlier time stamps on by what was spent round `run`, so that no span between stamps holds it."""
    for key in exec_info.keys() & {"call_start_time", "call_run_start_time"}:
        exec_info[key] += before + after
    for key in exec_info.keys() & {"run_start_time", "run_end_time", "run_cpp_start_time", "run_cpp_end_time"}:
        exec_info[key] += after


def recorded_run(run: Method, stencil: Any, /, _domain_: Any, _origin_: Any, exec_info: Any, **arguments: Any) -> None:
    __tracebackhide__ = True
    entered = perf_counter()
    if not (audience := audience_of(name_of(stencil))):
        run(stencil, _domain_, _origin_, exec_info, **arguments)
        return
    from plumbline.cartesian_recording import StencilRecording

    recording = StencilRecording(stencil, _domain_, _origin_, arguments)
    started = perf_counter()
    try:
        run(stencil, _domain_, _origin_, exec_info, **arguments)
    except Exception as error:
        tell(Unchecked(name_of(stencil), f"it raised {type(error).__name__}"), audience)
        raise
    ended = perf_counter()
    tell(recording.finish(), audience)
    if isinstance(exec_info, dict):
        hide_time(exec_info, started - entered, perf_counter() - ended)


def recorded_build(build: Method, builder: Any, /) -> Any:
    __tracebackhide__ = True
    stencil_class = build(builder)
    from plumbline.live import record_build

    record_build(builder, stencil_class)
    return stencil_class


def counted_sdfg(convert: Method, stencil: Any, /, *positional: Any, **arguments: Any) -> Any:
    """`stencil` is a frozen or a lazy one."""
    name = full_name(stencil.builder.definition) if hasattr(stencil, "builder") else name_of(stencil.stencil_object)
    tell(Unchecked(name, "DaCe builds it into a program, whose calls of it are not seen"))
    return convert(stencil, *positional, **arguments)


@contextlib.contextmanager
def inside_next() -> Iterator[None]:
    """Embedded programs call their operators in the same way, and only the outermost call counts."""
    token = is_inside_next.set(True)
    try:
        yield
    finally:
        is_inside_next.reset(token)


def recorded_next(call: Method, entry: Any, /, *positional: Any, **arguments: Any) -> Any:
    __tracebackhide__ = True
    if is_inside_next.get():
        return call(entry, *positional, **arguments)
    from plumbline.next.recording import EntryRecording, name_of_entry

    if not (audience := audience_of(name_of_entry(entry))):
        with inside_next():
            return call(entry, *positional, **arguments)
    recording = EntryRecording(entry, positional, arguments)
    try:
        with inside_next():
            recording.result = call(entry, *positional, **arguments)
    except Exception as error:
        tell(Unchecked(recording.name, f"it raised {type(error).__name__}"), audience)
        raise
    tell(recording.finish(), audience)
    return recording.result


def counted_iterator(call: Method, program: Any, /, *positional: Any, **arguments: Any) -> Any:
    __tracebackhide__ = True
    if not is_inside_next.get():
        tell(
            Unchecked(
                full_name(program.definition), "it is written in GT4Py's iterator IR, which Plumbline does not read"
            )
        )
    with inside_next():
        return call(program, *positional, **arguments)


def watch_entries(module: ModuleType) -> None:
    """A subclass that binds arguments ends in the call of its base, with all of them."""
    for name in ("Program", "FieldOperator"):
        wrap(getattr(module, name, None), "__call__", recorded_next)


def watch_stencils(module: ModuleType) -> None:
    """Each stencil has a class of its own. Its `run` is what a call and a frozen stencil have in common."""
    base = module.StencilObject

    def watch_new_class(stencil_class: Any, /, **options: Any) -> None:
        super(base, stencil_class).__init_subclass__(**options)
        wrap(stencil_class, "run", recorded_run)

    base.__init_subclass__ = classmethod(watch_new_class)
    for stencil_class in list(family_of(base))[1:]:
        wrap(stencil_class, "run", recorded_run)


def watch_methods(classes: list[str], name: str, wrapper: Method) -> Callable[[ModuleType], None]:
    def watch(module: ModuleType) -> None:
        for base in (getattr(module, each) for each in classes if hasattr(module, each)):
            for owner in family_of(base):
                wrap(owner, name, wrapper)

    return watch


HOOKS = {
    "gt4py.cartesian.stencil_object": watch_stencils,
    "gt4py.cartesian.stencil_builder": watch_methods(["StencilBuilder"], "build", recorded_build),
    "gt4py.cartesian.backend.dace_stencil_object": watch_methods(["DaCeFrozenStencil"], "__sdfg__", counted_sdfg),
    "gt4py.cartesian.backend.dace_lazy_stencil": watch_methods(["DaCeLazyStencil"], "__sdfg__", counted_sdfg),
    "gt4py.next.ffront.decorator": watch_entries,
    "gt4py.next.iterator.runtime": watch_methods(["FendefDispatcher"], "__call__", counted_iterator),
}


@contextlib.contextmanager
def watching(watcher: Watcher, wants: Callable[[str], bool] = lambda name: True) -> Iterator[None]:
    """Gives `watcher` each call that it wants, whenever its stencil was built."""
    with after_import(HOOKS):
        watchers.append((watcher, wants))
        try:
            yield
        finally:
            watchers.remove((watcher, wants))
