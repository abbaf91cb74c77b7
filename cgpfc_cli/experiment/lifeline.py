"""Ties a worker's life to the main process. It imports little, so that it takes effect at once."""

import os
import signal
import threading
import time

import psutil


def follow_parent(pid: int) -> None:
    """Leave Ctrl-C to the main process, and exit when it does, even if it is killed."""

    def wait() -> None:
        try:
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
