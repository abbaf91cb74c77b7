"""Runs the tasks that the store lacks, and stores each as it finishes."""

import sys
from collections.abc import Sequence

from joblib import Parallel, delayed, effective_n_jobs
from tqdm import tqdm

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers, backend
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.plan import Task, steps_for
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.worker import perform

WARM_UP_FEATURES = 30
FAILURES_SHOWN = 20


def unfinished(stage: str, tasks: Sequence[Task], store: Store) -> list[Task]:
    """The tasks that lack a record, each cut down to the stage's steps."""
    staged = (task._replace(steps=steps_for(stage, task)) for task in tasks)
    return [t for t in staged if any(s.key not in store.records(t.split_key) for s in t.steps)]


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
    matrices = [cohorts[name].X for name in dict.fromkeys(task.dataset for task in tasks)]
    interval = 0.2 if sys.stderr.isatty() else 30
    with (
        backend(workers, matrices) as worker_died,
        tqdm(
            total=len(tasks), unit="task", smoothing=0, mininterval=interval, maxinterval=60
        ) as bar,
    ):

        def attempt(numbers: list[int]) -> list[int]:
            """The tasks that are left over because a worker died."""
            left = dict.fromkeys(numbers)
            calls = (
                delayed(perform)(n, cohorts[t.dataset].X, t, store.records(t.split_key))
                for n, t in ((n, tasks[n]) for n in numbers)
            )
            try:
                for outcome in Parallel(return_as="generator_unordered", batch_size=1)(calls):
                    if outcome.records:
                        store.add(tasks[outcome.number].split_key, outcome.records)
                    failures.extend(outcome.failures)
                    del left[outcome.number]
                    bar.update()
            except worker_died:
                pass
            return list(left)

        for left in waves:
            while left and (left := attempt(left)):
                # Any task that was under way may be the cause; alone, each shows whether it is.
                n_suspects = 2 * effective_n_jobs(None)
                for number in left[:n_suspects]:
                    if attempt([number]):
                        failures.append(f"{tasks[number]}: its worker died. Out of memory?")
                        bar.update()
                left = left[n_suspects:]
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
        perform(0, cohorts[task.dataset].X[:, :WARM_UP_FEATURES].copy(), task, {})
