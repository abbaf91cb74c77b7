"""What runs in a worker process."""

from functools import cache
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from cgpfc_cli.experiment.actions import Record
from cgpfc_cli.experiment.parts import Parts
from cgpfc_cli.experiment.plan import Task


class Outcome(NamedTuple):
    number: int  # as given to `perform`, since outcomes arrive in any order
    records: dict[str, Record]
    failures: list[str]


def perform(X: np.ndarray, task: Task, known: dict[str, Record], number: int = 0) -> Outcome:
    """Do the task's steps that `known` lacks. One that fails stops only those that need it."""
    records: dict[str, Record] = {}
    failures: dict[str, str] = {}
    parts = None
    with _thread_pools().limit(limits=1):  # more threads would change the order of sums
        for step in task.steps:
            have = known | records
            if step.key in have or step.key in failures or (step.needs and step.needs not in have):
                continue
            try:
                parts = parts or Parts(X, task.split)
                records[step.key] = step.action(parts, have.get(step.needs or ""))
            except Exception as error:
                what = " ".join(step.labels.values())
                failures[step.key] = f"{task}, {what}: {type(error).__name__}: {error}"
    return Outcome(number, records, list(failures.values()))


_thread_pools = cache(ThreadpoolController)
