"""Runs the tasks that the store lacks, and stores each as it finishes."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import AbstractContextManager
from queue import SimpleQueue

import numpy as np

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Submit, Workers, in_local_workers, in_this_process
from cgpfc_cli.experiment.dask_backend import on_cluster
from cgpfc_cli.experiment.parts import Matrices, derived_key
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.experiment.progress import progress
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.worker import Performed, perform
from cgpfc_cli.matrices import is_surely_finite

WARM_UP_FEATURES = 64
CLUSTER_TASKS = 1000
CAUSES_SHOWN = 10


def unfinished(tasks: Sequence[Task], store: Store) -> list[Task]:
    """The tasks that lack a record."""
    return [t for t in tasks if any(s.key not in store.records(t.split_key) for s in t.steps)]


def run(tasks: list[Task], matrices: Matrices, store: Store, workers: Workers) -> None:
    """Raises RunError at the end if any task failed."""
    # Data sets take turns, so the time left is right from the start.
    tasks = sorted(tasks, key=lambda task: (task.seed, task.split.fold))
    # Seeds that share a split wait for the first, whose shared work they reuse.
    first = {task.split_key: task for task in reversed(tasks)}
    waves = [
        [t for t in tasks if (first[t.split_key] is t) == is_first] for is_first in (True, False)
    ]
    failures: list[tuple[str, str]] = []
    backend, width = _backend(tasks, matrices, workers)

    def attempt(wave: list[Task], width: int) -> list[Task]:
        """With `width` tasks under way at a time. Returns those that a dying worker cut short."""
        waiting, lost = deque(wave), []
        running: dict[Future[Performed], Task] = {}
        ended: SimpleQueue[Future[Performed]] = SimpleQueue()
        while waiting or running:
            while waiting and len(running) < width:
                task = waiting.popleft()
                future = submit(task, store.records(task.split_key))
                running[future] = task
                future.add_done_callback(ended.put)
            task = running.pop(future := ended.get())
            if isinstance(future.exception(), BrokenProcessPool):
                lost.append(task)
                continue
            performed = future.result()
            store.add(task.split_key, performed.records, performed.seconds)
            failures.extend(performed.failures)
            advance()
        return lost

    with backend as submit, progress(len(tasks)) as advance:
        for wave in waves:
            # Any task that was under way may have killed the worker; alone, each shows if it did.
            for task in attempt(attempt(wave, width), 1):
                failures.append((str(task), "its worker died. Out of memory?"))
                advance()
    if failures:
        places = defaultdict(list)
        for place, cause in sorted(failures):
            places[cause].append(place)
        lines = [
            f"{first}{f' (and {len(others)} more)' if others else ''}: {cause}"
            for cause, (first, *others) in places.items()
        ]
        raise RunError(
            "\n".join(lines[:CAUSES_SHOWN])
            + f"\n{len(failures)} failed, so no tables were written. The rest is stored; the next "
            "run retries what failed, and --dataset or --method reports on the rest."
        )


def _backend(
    tasks: list[Task], matrices: Matrices, workers: Workers
) -> tuple[AbstractContextManager[Submit], int]:
    """With the number of tasks to keep under way."""
    matrices = {key: matrices[key] for task in tasks for key in task.split.matrices}
    if workers.scheduler:
        return on_cluster(workers.scheduler, matrices, workers.references), CLUSTER_TASKS
    matrices |= _per_sample(tasks, matrices)
    if (jobs := min(workers.jobs, len(tasks))) == 1:
        return in_this_process(matrices), 1
    _warm_up(tasks, matrices)
    return in_local_workers(matrices, workers._replace(jobs=jobs)), 2 * jobs


def _per_sample(tasks: list[Task], matrices: Matrices) -> dict[str, np.ndarray]:
    """What several tasks would each derive from the same samples."""
    uses = Counter(
        (task.split.train.matrix, function)
        for task in tasks
        for function in {step.per_sample for step in task.steps}
        if function and not task.split.alters_values
    )
    return {
        derived_key(key, function): function(matrices[key])
        for (key, function), count in uses.items()
        if count > 1 and is_surely_finite(matrices[key])  # each split fills gaps its own way
    }


def _warm_up(tasks: list[Task], matrices: Matrices) -> None:
    """Try each kind of task on a few features, so that kernels compile once, not per worker."""
    real = [t._replace(steps=[s for s in t.steps if "shuffle" not in s.labels]) for t in tasks]
    kinds = {tuple(s.key.partition("/")[0] for s in task.steps): task for task in real}
    for task in kinds.values():
        few = {key: matrices[key][:, :WARM_UP_FEATURES].copy() for key in task.split.matrices}
        perform(few, task._replace(steps=[s for s in task.steps if not s.is_outside]), {})
