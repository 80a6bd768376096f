"""Plumbline's additions to GTScript, so that a file that uses them can be imported.

Plumbline reads them from the file's text. Python cannot run them.
"""

from collections.abc import Callable
from typing import Any, Generic, NoReturn, TypeVar

__all__ = ["Scalar", "reduce_max", "reduce_min", "reduce_min_max", "reduce_sum", "scan_operator"]

T = TypeVar("T")


class Scalar(Generic[T]):
    """`total: Scalar[np.float64]` is a parameter without axes, which a reduction can write."""


def outside_stencil(name: str) -> NoReturn:
    raise RuntimeError(f"`{name}` has a meaning only in a stencil; give the stencil's file to `plumbline.run`")


def scan_operator(
    *, axis: Any, forward: bool = True, init: Any = 0.0
) -> Callable[[Callable[..., T]], Callable[..., T]]:
    """Makes `def step(carry, x, ...)` a recurrence along K, which a PARALLEL block calls as `step(x, ...)`."""

    def decorate(step: Callable[..., T]) -> Callable[..., T]:
        return step

    return decorate


def reduce_sum(value: Any, *, over: Any) -> Any:
    """The sum over those axes of the domain and the block's interval, in no fixed order."""
    outside_stencil("reduce_sum")


def reduce_min(value: Any, *, over: Any) -> Any:
    outside_stencil("reduce_min")


def reduce_max(value: Any, *, over: Any) -> Any:
    outside_stencil("reduce_max")


def reduce_min_max(value: Any, *, over: Any) -> tuple[Any, Any]:
    outside_stencil("reduce_min_max")
