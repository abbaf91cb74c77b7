"""Where tasks run: in this process, in local workers or on a Dask cluster."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from joblib import parallel_config

from cgpfc_cli.experiment.dask_backend import connected
from cgpfc_cli.experiment.lifeline import follow_parent


class Workers(NamedTuple):
    jobs: int = 1
    scheduler: str | None = None
    references: tuple[str, ...] = ()  # the outside code that they will need


@contextmanager
def backend(workers: Workers, matrices: list[np.ndarray]) -> Iterator[None]:
    """Local workers map each matrix from one shared file. Dask's are sent each matrix once."""
    if workers.scheduler:
        with (
            connected(workers.scheduler, matrices, workers.references) as cluster,
            parallel_config(cluster),
        ):
            yield
    else:
        with parallel_config(
            "loky",
            n_jobs=workers.jobs,
            inner_max_num_threads=1,
            initializer=follow_parent,
            initargs=(os.getpid(),),
        ):
            yield
