"""Runs the tasks that the store lacks, and stores each as it finishes."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

from joblib import Parallel, delayed

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers, backend
from cgpfc_cli.experiment.parts import Matrices
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.experiment.progress import progress
from cgpfc_cli.experiment.store import Store
from cgpfc_cli.experiment.worker import matrices_of, perform

WARM_UP_FEATURES = 30
CAUSES_SHOWN = 10


def unfinished(tasks: Sequence[Task], store: Store) -> list[Task]:
    """The tasks that lack a record."""
    return [t for t in tasks if any(s.key not in store.records(t.split_key) for s in t.steps)]


def run(tasks: list[Task], matrices: Matrices, store: Store, workers: Workers) -> None:
    """Raises RunError at the end if any task failed."""
    # Data sets take turns, so the time left is right from the start.
    tasks = sorted(tasks, key=lambda task: (task.seed, task.split.fold))
    if workers.scheduler is None:
        workers = workers._replace(jobs=min(workers.jobs, len(tasks)))
        if workers.jobs > 1:
            _warm_up(tasks, matrices)
    # Seeds that share a split wait for the first, whose shared work they reuse.
    first = {task.split_key: number for number, task in reversed(list(enumerate(tasks)))}
    waves = [sorted(first.values()), [n for n, t in enumerate(tasks) if first[t.split_key] != n]]
    failures: list[tuple[str, str]] = []
    left = dict(enumerate(tasks))

    def attempt(numbers: list[int]) -> list[int]:
        """Returns the tasks that are left over because a worker died."""
        calls = (
            delayed(perform)(
                *(matrices[key] for key in matrices_of(task)),
                task=task,
                known=store.records(task.split_key),
                number=n,
            )
            for n, task in [(n, left[n]) for n in numbers]
        )
        with suppress(BrokenProcessPool):
            for outcome in Parallel(return_as="generator_unordered", batch_size=1)(calls):
                store.add(left.pop(outcome.number).split_key, outcome.records, outcome.seconds)
                failures.extend(outcome.failures)
                advance()
        return [n for n in numbers if n in left]

    needed = {key for task in tasks for key in matrices_of(task)}
    with progress(len(tasks)) as advance, backend(workers, [matrices[key] for key in needed]):
        for wave in waves:
            while wave and (wave := attempt(wave)):
                # Any task that was under way may be the cause; alone, each shows whether it is.
                suspects, wave = wave[: 2 * workers.jobs], wave[2 * workers.jobs :]
                for number in (n for n in suspects if attempt([n])):
                    failures.append((str(tasks[number]), "its worker died. Out of memory?"))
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


def _warm_up(tasks: list[Task], matrices: Matrices) -> None:
    """Try each kind of task on a few features, so that kernels compile once, not per worker."""
    real = [t._replace(steps=[s for s in t.steps if "shuffle" not in s.labels]) for t in tasks]
    kinds = {tuple(s.key.partition("/")[0] for s in task.steps): task for task in real}
    for task in kinds.values():
        few = [matrices[key][:, :WARM_UP_FEATURES].copy() for key in matrices_of(task)]
        perform(
            *few, task=task._replace(steps=[s for s in task.steps if not s.is_outside]), known={}
        )
