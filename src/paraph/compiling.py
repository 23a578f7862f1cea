"""How paraph compiles its hot loops with Numba."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numba.core.event

Function = TypeVar("Function", bound=Callable[..., Any])


class _Announcer(numba.core.event.Listener):  # type: ignore[misc]
    """Says once why a first run waits. Loading from the cache is no such event."""

    has_spoken = False

    def on_start(self, event: Any) -> None:
        is_ours = event.data["dispatcher"].py_func.__module__.startswith("paraph.")
        if is_ours and not self.has_spoken:
            self.has_spoken = True
            logging.getLogger("paraph").info(
                "Compiling for this processor, which takes some seconds on a first run."
            )

    def on_end(self, event: Any) -> None:
        pass


numba.core.event.register("numba:compile", _Announcer())


def kernel(function: Function) -> Function:
    """Compile on first call, as a serial function that threads can run side by side.

    Numba's disk cache watches only the kernel's own file. After editing a helper in another
    file, run `make`, which clears the cache.
    """
    options = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(Function, numba.njit(**options)(function))


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
