"""Running tasks on a Dask cluster."""

import logging
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import cache, partial
from typing import Any

import numpy as np

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.experiment.backend import Submit
from cgpfc_cli.experiment.parts import Matrices
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.experiment.worker import Performed, perform
from cgpfc_cli.locations import PACKAGE
from cgpfc_cli.methods import outside
from cgpfc_cli.methods.adapter import Record
from cgpfc_cli.sources import digest, versions

CONNECT_SECONDS = 10
DESERTED_SECONDS = 60  # how long a cluster may be without workers

logger = logging.getLogger(__name__)


@contextmanager
def on_cluster(address: str, matrices: Matrices, references: tuple[str, ...]) -> Iterator[Submit]:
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
        # Scattered data dies with its last worker. The scheduler can repeat a task that holds it.
        with warnings.catch_warnings(action="ignore", category=UserWarning):
            sent = {key: client.submit(np.asarray, X, pure=False) for key, X in matrices.items()}

        def submit(task: Task, known: dict[str, Record]) -> Future[Performed]:
            call = partial(_with_same_code, code, partial(perform, task=task, known=known))
            remote = client.submit(
                call, {key: sent[key] for key in task.split.matrices}, pure=False
            )
            future: Future[Performed] = Future()
            future.remote = remote  # type: ignore[attr-defined]  # Dask drops a task that nobody holds
            # Fetching never returns if the client closes meanwhile, and must not block the exit.
            fetch = threading.Thread(target=_settle, args=(future, remote), daemon=True)
            remote.add_done_callback(lambda _: fetch.start())
            return future

        yield submit


def _settle(future: Future[Performed], remote: Any) -> None:
    from distributed import KilledWorker

    try:
        future.set_result(remote.result())
    except KilledWorker:
        future.set_exception(BrokenProcessPool())
    except RunError as error:
        future.set_exception(error)
    except BaseException as error:  # or the runner would wait for ever
        future.set_exception(
            RunError(
                f"The Dask cluster lost its scheduler or all its workers ({type(error).__name__}). "
                "Finished work is kept: run the command again to go on."
            )
        )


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
