"""The decorator for compiled kernels.

Kernels use strict IEEE arithmetic (no fast-math), so that a search takes the same path on
every processor.
"""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core import event
from platformdirs import user_cache_path

from cgpfc_cli.locations import PACKAGE

Function = TypeVar("Function", bound=Callable[..., Any])

_OWN_IMPORT = re.compile(r"^from cgpfc_cli\.([\w.]+) import", re.MULTILINE)


def kernel(function: Function, **options: bool) -> Function:
    """Compile on first call, and keep the machine code for later processes."""
    folder = _code_folder(function.__module__.removeprefix("cgpfc_cli."))
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        return numba.njit(
            function, cache=folder is not None, nogil=True, error_model="numpy", **options
        )
    finally:
        numba.config.CACHE_DIR = users_folder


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
def _source_digest(module: str) -> str:
    """Covers imported modules too: Numba alone would miss an edit to a callee in another file."""
    source = PACKAGE.joinpath(*module.split(".")).with_suffix(".py").read_text(encoding="utf-8")
    imported = [_source_digest(name) for name in _OWN_IMPORT.findall(source)]
    return hashlib.sha256("".join([source, *imported]).encode()).hexdigest()[:16]


@cache
def _code_folder(module: str) -> Path | None:
    root = Path(numba.config.CACHE_DIR or user_cache_path("cgpfc") / "kernels")
    folder = root / _source_digest(module)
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
