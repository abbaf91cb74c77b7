"""Runs the tasks that the store lacks, and stores each as it finishes."""

import sys
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

from joblib import Parallel, delayed
from tqdm import tqdm

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers, backend
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.worker import perform

WARM_UP_FEATURES = 30
FAILURES_SHOWN = 20


def unfinished(tasks: Sequence[Task], store: Store) -> list[Task]:
    """The tasks that lack a record."""
    return [t for t in tasks if any(s.key not in store.records(t.split_key) for s in t.steps)]


def run(tasks: list[Task], cohorts: dict[str, Cohort], store: Store, workers: Workers) -> None:
    """Raises RunError at the end if any task failed."""
    # Data sets take turns, so the time left is right from the start.
    tasks = sorted(tasks, key=lambda task: (task.seed, task.split.fold))
    if workers.scheduler is None:
        workers = workers._replace(jobs=min(workers.jobs, len(tasks)))
        if workers.jobs > 1:
            _warm_up(tasks, cohorts)
    # Seeds that share a split wait for the first, whose clusters and groups they reuse.
    first = {task.split_key: number for number, task in reversed(list(enumerate(tasks)))}
    waves = [sorted(first.values()), [n for n, t in enumerate(tasks) if first[t.split_key] != n]]
    failures: list[str] = []
    left = dict(enumerate(tasks))
    interval = 0.2 if sys.stderr.isatty() else 30
    bar = tqdm(total=len(tasks), unit="task", smoothing=0, mininterval=interval, maxinterval=60)

    def attempt(numbers: list[int]) -> list[int]:
        """Returns the tasks that are left over because a worker died."""
        calls = (
            delayed(perform)(
                cohorts[task.dataset].X, task=task, known=store.records(task.split_key), number=n
            )
            for n, task in [(n, left[n]) for n in numbers]
        )
        with suppress(BrokenProcessPool):
            for outcome in Parallel(return_as="generator_unordered", batch_size=1)(calls):
                store.add(left.pop(outcome.number).split_key, outcome.records)
                failures.extend(outcome.failures)
                bar.update()
        return [n for n in numbers if n in left]

    with bar, backend(workers, [cohorts[task.dataset].X for task in tasks]):
        for wave in waves:
            while wave and (wave := attempt(wave)):
                # Any task that was under way may be the cause; alone, each shows whether it is.
                suspects, wave = wave[: 2 * workers.jobs], wave[2 * workers.jobs :]
                died = [n for n in suspects if attempt([n])]
                failures += [f"{tasks[n]}: its worker died. Out of memory?" for n in died]
                bar.update(len(died))
    if failures:
        raise RunError(
            "\n".join(sorted(failures)[:FAILURES_SHOWN])
            + f"\n{len(failures)} failed, so no tables were written. The rest is stored; the next "
            "run retries what failed, and --dataset or --method reports on the rest."
        )


def _warm_up(tasks: list[Task], cohorts: dict[str, Cohort]) -> None:
    """Try each kind of task on a few features, so that kernels compile once, not per worker."""
    kinds = {tuple(s.key.partition("/")[0] for s in task.steps): task for task in tasks}
    for task in kinds.values():
        perform(cohorts[task.dataset].X[:, :WARM_UP_FEATURES].copy(), task, {})
