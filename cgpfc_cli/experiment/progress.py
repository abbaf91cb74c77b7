"""How far a run has come: a bar on a terminal, and plain lines in a log."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

SECONDS_BETWEEN_LINES = 30

logger = logging.getLogger(__name__)


@contextmanager
def progress(total: int) -> Iterator[Callable[[], object]]:
    """Gives a function to call after each task."""
    if sys.stderr.isatty():
        with tqdm(total=total, unit="task", smoothing=0, mininterval=0.2) as bar:
            yield bar.update
        return
    n_done, start = 0, time.monotonic()
    last_line = start

    def advance() -> None:
        nonlocal n_done, last_line
        n_done, now = n_done + 1, time.monotonic()
        if n_done == total or now - last_line >= SECONDS_BETWEEN_LINES:
            last_line, left = now, (now - start) * (total - n_done) / n_done
            ending = f"; about {tqdm.format_interval(left)} left" if n_done < total else ""
            spent = tqdm.format_interval(now - start)
            logger.info("%d of %d tasks done in %s%s.", n_done, total, spent, ending)

    yield advance
