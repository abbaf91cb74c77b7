"""Where tasks run: in this process, in local workers or on a Dask cluster."""

import logging
import os
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from joblib import parallel_config

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.experiment.methods import METHODS
from cgpfc_cli.experiment.plan import ACTIONS_VERSION, digest
from cgpfc_cli.experiment.worker import follow_parent

CONNECT_SECONDS = 10


class Workers(NamedTuple):
    jobs: int = 1
    scheduler: str | None = None


@contextmanager
def backend(workers: Workers, matrices: list[np.ndarray]) -> Iterator[type[Exception]]:
    """Set up joblib, and yield the exception that means a worker died.

    Local workers map each matrix from one shared file. Dask's are sent each matrix once.
    """
    if workers.scheduler is None:
        with parallel_config(
            "loky",
            n_jobs=workers.jobs,
            inner_max_num_threads=1,
            initializer=follow_parent,
            initargs=(os.getpid(),),
        ):
            yield BrokenProcessPool
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise InputError("--scheduler needs Dask: install cgpfc with its `dask` extra.") from None
    try:
        client = Client(workers.scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {workers.scheduler}: {error}") from None
    with client:
        _check_versions(client)
        with parallel_config("dask", n_jobs=-1, scatter=matrices):
            yield KilledWorker


def _versions() -> str:
    return digest(ACTIONS_VERSION, METHODS)


def _check_versions(client: Any) -> None:
    """A worker with other code would store its results under this version's keys."""
    logging.getLogger(__name__).info("Waiting for a Dask worker.")
    client.wait_for_workers(1)
    for address, versions in client.run(_versions, on_error="return").items():
        if versions != _versions():
            raise RunError(f"The worker {address} lacks this version of cgpfc. Install it there.")
