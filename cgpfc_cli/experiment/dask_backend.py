"""A joblib backend on a Dask cluster.

joblib's own runs everything locally if the cluster starts with one core, never grows with the
cluster, and does not report a task that keeps killing its workers.
"""

import logging
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from joblib import ParallelBackendBase

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.experiment.plan import ACTIONS_VERSION, digest
from cgpfc_cli.methods.catalogue import METHODS

CONNECT_SECONDS = 10
SLOTS = 500  # joblib keeps twice as many tasks with the scheduler

logger = logging.getLogger(__name__)


class Cluster(ParallelBackendBase):
    """Runs single calls whose one positional argument is one of `matrices`."""

    supports_retrieve_callback = True

    def __init__(self, client: Any, matrices: list[np.ndarray]) -> None:
        super().__init__()
        self.client = client
        distinct = {id(X): X for X in matrices}
        self.sent = {
            at: client.scatter(X, broadcast=True, hash=False) for at, X in distinct.items()
        }

    def effective_n_jobs(self, n_jobs: int | None) -> int:
        return SLOTS

    def submit(self, func: Any, callback: Callable[[Any], None]) -> Any:
        [(function, (X,), keywords)] = func.items
        future = self.client.submit(partial(function, **keywords), self.sent[id(X)], pure=False)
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
                "The Dask cluster lost its scheduler, or every worker that had the data. "
                "Finished work is kept: run the command again to go on."
            ) from error


@contextmanager
def connected(address: str, matrices: list[np.ndarray]) -> Iterator[Cluster]:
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
        # A worker with other methods would store its results under this version's keys.
        for worker, versions in client.run(_versions, on_error="return").items():
            if versions != _versions():
                raise RunError(
                    f"The worker {worker} lacks this version of cgpfc. Install it there."
                )
        yield Cluster(client, matrices)


def _versions() -> str:
    return digest(ACTIONS_VERSION, METHODS)
