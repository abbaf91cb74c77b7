"""A joblib backend on a Dask cluster.

joblib's own runs everything locally if the cluster starts with one core, never grows with the
cluster, and does not report a task that keeps killing its workers.
"""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import numpy as np
from joblib import ParallelBackendBase

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.locations import PACKAGE
from cgpfc_cli.methods import outside
from cgpfc_cli.sources import digest, versions

CONNECT_SECONDS = 10
DESERTED_SECONDS = 60  # how long a cluster may be without workers
SLOTS = 500  # joblib keeps twice as many tasks with the scheduler

logger = logging.getLogger(__name__)


class Cluster(ParallelBackendBase):
    """Runs single calls whose positional arguments are among `matrices`."""

    supports_retrieve_callback = True

    def __init__(self, client: Any, matrices: list[np.ndarray], code: dict[str, str]) -> None:
        super().__init__()
        self.client, self.code = client, code
        # Scattered data dies with its last worker. The scheduler can repeat a task that holds it.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            self.sent = {id(X): client.submit(np.asarray, X, pure=False) for X in matrices}

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        return SLOTS

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Any:
        [(function, matrices, keywords)] = func.items
        call = partial(_with_same_code, self.code, partial(function, **keywords))
        future = self.client.submit(call, *(self.sent[id(X)] for X in matrices), pure=False)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Any) -> list[Any]:
        from distributed import KilledWorker

        try:
            return [out.result()]
        except KilledWorker as error:
            raise BrokenProcessPool from error
        except (CancelledError, OSError) as error:
            raise RunError(
                "The Dask cluster lost its scheduler, or all its workers. "
                "Finished work is kept: run the command again to go on."
            ) from error


@contextmanager
def connected(
    address: str, matrices: list[np.ndarray], references: tuple[str, ...]
) -> Iterator[Cluster]:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs Dask: install cgpfc with its `dask` extra.") from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        if not client.nthreads():
            logger.info("Waiting for a Dask worker.")
            client.wait_for_workers(1)
        code = {"": _own_code()} | {one: outside.fingerprint(one) for one in references}
        for worker, fault in client.run(_with_same_code, code, int, on_error="return").items():
            if fault:
                reason = fault if isinstance(fault, RunError) else "It lacks this version of cgpfc."
                raise RunError(f"The worker {worker} cannot take part. {reason}")
        threading.Thread(target=_close_if_deserted, args=(client,), daemon=True).start()
        yield Cluster(client, matrices, code)


def _close_if_deserted(client: Any) -> None:
    """Tasks would otherwise wait for ever."""
    last_seen = time.monotonic()
    with suppress(Exception):  # the client has closed
        while time.monotonic() - last_seen < DESERTED_SECONDS:
            last_seen = time.monotonic() if client.nthreads() else last_seen
            time.sleep(1)
        client.close()


def _with_same_code(code: dict[str, str], function: Callable[..., Any], *arguments: Any) -> Any:
    """Every task checks, since a worker may join late and would store under this code's keys."""
    for reference, wanted in code.items():
        if not reference and _own_code() != wanted:
            listed = ", ".join(f"{name} {version}" for name, version in versions().items())
            raise RunError(f"A Dask worker has another cgpfc or other libraries: {listed}.")
        with suppress(InputError):
            if not reference or outside.fingerprint(reference) == wanted:
                continue
        raise RunError(f"{reference} is missing on a Dask worker, or differs. Copy or install it.")
    return function(*arguments)


@cache
def _own_code() -> str:
    return digest(versions(), [path.read_text("utf-8") for path in sorted(PACKAGE.rglob("*.py"))])
