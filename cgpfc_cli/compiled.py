"""The decorator for compiled kernels.

Kernels use strict IEEE arithmetic (no fast-math), so that a search takes the same path on
every processor.
"""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from platformdirs import user_cache_path

from cgpfc_cli.sources import module_digest

Function = TypeVar("Function", bound=Callable[..., Any])


class _Cache(FunctionCache):
    """A full disk or another user's file costs a compilation, and no more."""

    def load_overload(self, *arguments: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(*arguments)

    def save_overload(self, *arguments: Any) -> None:
        with suppress(OSError):
            super().save_overload(*arguments)


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first call, and keep the machine code for later processes."""
    compiled = numba.njit(function, nogil=True, error_model="numpy", **options)
    if not numba.config.DISABLE_JIT and (folder := _code_folder(function.__module__)):
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiled._cache = _Cache(function)
        finally:
            numba.config.CACHE_DIR = users_folder
    return compiled


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so can skip Numba's costly reference counting."""
    return kernel(function, _nrt=False)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel, inlined into its callers. It may not allocate or return arrays.

    Numba checks the calls' types, and mixes integer widths more freely than mypy allows.
    """
    return numba.njit(
        function, forceinline=True, no_cpython_wrapper=True, _nrt=False, error_model="numpy"
    )


@cache
def _code_folder(module: str) -> Path | None:
    root = Path(numba.config.CACHE_DIR or user_cache_path("cgpfc") / "kernels")
    # Numba alone would miss an edit to a callee in another file.
    folder = root / module_digest(module)
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder if os.access(folder, os.W_OK) else None


class _Announcer(event.Listener):
    """Explains the wait, once."""

    announced = False

    def on_start(self, started: event.Event) -> None:
        if not self.announced and started.data["dispatcher"].__module__.startswith("cgpfc_cli"):
            self.announced = True
            logging.getLogger(__name__).info("Compiling kernels; later runs reuse them.")

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
