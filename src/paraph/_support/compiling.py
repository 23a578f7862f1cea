"""How paraph compiles its hot loops with Numba."""

import logging
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import Compiler

Function = TypeVar("Function", bound=Callable[..., Any])


@cache
def _announce() -> None:
    logging.getLogger("paraph").info(
        "Compiling for this processor, which takes some seconds on a first run."
    )


class _AnnouncingCompiler(Compiler):  # type: ignore[misc]
    """Says once why a first run waits. Loading from the cache needs no compiler."""

    def define_pipelines(self) -> Any:
        _announce()
        return super().define_pipelines()


def kernel(function: Function) -> Function:
    """Compile on first call, as a serial function that threads can run side by side.

    Numba's disk cache watches only the kernel's own file. After editing a helper in another
    file, run `make`, which clears the cache.
    """
    options = {"nogil": True, "error_model": "numpy", "pipeline_class": _AnnouncingCompiler}
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # no folder is writable, so each process compiles for itself
        return cast(Function, numba.njit(**options)(function))


def inlined(function: Function) -> Function:
    """Compile a helper into the kernels that call it."""
    options = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))
