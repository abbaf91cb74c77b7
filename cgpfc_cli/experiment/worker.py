"""What runs in a worker process."""

from contextlib import nullcontext
from functools import cache
from typing import NamedTuple

from threadpoolctl import ThreadpoolController

from cgpfc_cli.experiment.actions import SECONDS
from cgpfc_cli.experiment.parts import Matrices, Parts
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.methods.adapter import Record
from cgpfc_cli.methods.outside import explained, global_seed


class Performed(NamedTuple):
    records: dict[str, Record]
    seconds: dict[str, float]
    failures: list[tuple[str, str]]  # where, and what


def perform(matrices: Matrices, task: Task, known: dict[str, Record]) -> Performed:
    """Do the task's steps that `known` lacks. One that fails stops only those that need it."""
    have, records, seconds, failures = dict(known), {}, {}, {}
    parts, seed = None, task.split.random_state(task.seed)
    with _thread_pools().limit(limits=1):  # more threads would change the order of sums
        for step in task.steps:
            if step.key in have or step.key in failures or (step.needs and step.needs not in have):
                continue
            split = task.control if task.control and "shuffle" in step.labels else task.split
            try:
                if not parts or parts.split is not split:
                    parts = None  # frees one copy of the samples before the next is made
                    parts = Parts(matrices, split)
                with global_seed(seed) if step.is_outside else nullcontext():
                    record = dict(step.action(parts, have.get(step.needs or "")))
            except Exception as error:
                names = [step.labels.get(key) for key in ("method", "feature_set", "classifier")]
                what = " ".join(filter(None, [*names, "shuffled" * ("shuffle" in step.labels)]))
                failures[step.key] = (f"{task}, {what}", explained(error))
                continue
            if SECONDS in record:
                seconds[step.key] = round(record.pop(SECONDS), 4)
            have[step.key] = records[step.key] = record
    return Performed(records, seconds, list(failures.values()))


_thread_pools = cache(ThreadpoolController)
