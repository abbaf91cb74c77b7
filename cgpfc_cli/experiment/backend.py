"""Where tasks run: in this process, in local workers or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from typing import NamedTuple

from cgpfc_cli.experiment.parts import Matrices
from cgpfc_cli.experiment.plan import Task
from cgpfc_cli.experiment.worker import Performed, perform
from cgpfc_cli.methods.adapter import Record

# Given a task and its stored records. The future raises BrokenProcessPool if the worker died.
Submit = Callable[[Task, dict[str, Record]], Future[Performed]]

_matrices: Matrices = {}  # of this worker


class Workers(NamedTuple):
    jobs: int = 1
    scheduler: str | None = None
    references: tuple[str, ...] = ()  # the outside code that they will need


@contextmanager
def in_this_process(matrices: Matrices) -> Iterator[Submit]:
    def submit(task: Task, known: dict[str, Record]) -> Future[Performed]:
        future: Future[Performed] = Future()
        future.set_result(perform(matrices, task, known))
        return future

    yield submit


@contextmanager
def in_local_workers(matrices: Matrices, workers: Workers) -> Iterator[Submit]:
    # A fork starts at once, with the imports, kernels and data of this process. It is safe only on
    # Linux, and only with libraries that we know.
    are_known = all(reference.startswith("sklearn.") for reference in workers.references)
    context = multiprocessing.get_context(
        "fork" if sys.platform == "linux" and are_known else "spawn"
    )
    pools: list[ProcessPoolExecutor] = []
    others = set(multiprocessing.active_children())

    def submit(task: Task, known: dict[str, Record]) -> Future[Performed]:
        if pools:
            with suppress(BrokenProcessPool):
                return pools[0].submit(_perform, task, known)
            pools.pop().shutdown()
        pools.append(ProcessPoolExecutor(workers.jobs, context, _start, (matrices,)))
        return pools[0].submit(_perform, task, known)

    try:
        yield submit
    finally:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()  # after Ctrl-C, nobody waits for the tasks under way
        for pool in pools:
            pool.shutdown()


def _start(matrices: Matrices) -> None:
    """Leave Ctrl-C to the main process, and exit when it does, even if it is killed."""
    global _matrices
    _matrices, parent = matrices, multiprocessing.parent_process()
    gc.freeze()  # a search for garbage would copy the pages that a fork shares

    def follow() -> None:
        while parent and os.getppid() == parent.pid and parent.is_alive():
            parent.join(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=follow, daemon=True).start()
    os.environ["OMP_NUM_THREADS"] = "1"  # for libraries that load later


def _perform(task: Task, known: dict[str, Record]) -> Performed:
    return perform(_matrices, task, known)
