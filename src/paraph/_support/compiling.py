"""How paraph compiles its hot loops with Numba."""

import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numba.core.compiler import Compiler
from numba.core.runtime import rtsys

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


class _QuickCache(FunctionCache):  # type: ignore[misc]
    """Numba imports all of its compiler before it loads cached code, which needs only its runtime.

    Skipping that import shortens each command by a few tenths of a second.
    """

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def kernel(function: Function, *, nogil: bool = True) -> Function:
    """Compile on first call, as a serial function that threads can run side by side.

    Numba's disk cache watches only the kernel's own file. After editing a helper in another
    file, run `make`, which clears the cache.
    """
    options = {"no_cfunc_wrapper": True, "pipeline_class": _AnnouncingCompiler}
    compiled = numba.njit(nogil=nogil, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no folder is writable, so each process compiles for itself
        compiled._cache = _QuickCache(function)
    return cast(Function, compiled)


def short_kernel(function: Function) -> Function:
    """A kernel that keeps Python's lock, as it is over sooner than another thread could wake."""
    return kernel(function, nogil=False)


def inlined(function: Function, **options: Any) -> Function:
    """Compile a helper into the kernels that call it."""
    options |= {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(error_model="numpy", **options)(function))


def loosely_rounded(function: Function) -> Function:
    """A helper whose sums may be reordered. It must meet no NaN, and its last bits may vary."""
    return inlined(function, fastmath={"arcp", "contract", "nnan", "nsz", "reassoc"})
