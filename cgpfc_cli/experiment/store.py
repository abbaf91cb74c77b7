"""Finished records, in one JSON file for each split. Only the main process writes."""

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.actions import Record
from cgpfc_cli.files import check_format, write_file

FORMAT = 1
OUTPUTS = (
    *("clusters.csv", "examples.csv", "fits.csv", "models.csv", "scores.csv", "stability.csv"),
    *("config.yaml", "figures", "partial", "report.html", "report.md", "run.json", "tables"),
    *("genes.csv", "model.json", "model.py", "model.tex", "predictions.csv"),
)

logger = logging.getLogger(__name__)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "store"
        self._loaded: dict[str, dict[str, Record]] = {}

    def records(self, split_key: str) -> dict[str, Record]:
        if split_key not in self._loaded:
            self._loaded[split_key] = self._read(self.folder / f"{split_key}.json")
        return self._loaded[split_key]

    def add(self, split_key: str, records: dict[str, Record]) -> None:
        """Records of other settings stay."""
        if not records:
            return
        merged = self.records(split_key) | records
        content = json.dumps({"format_version": FORMAT, "records": merged}, sort_keys=True)
        write_file(self.folder / f"{split_key}.json", content)
        self._loaded[split_key] = merged

    @staticmethod
    def _read(path: Path) -> dict[str, Record]:
        try:
            content = json.loads(path.read_bytes())
            check_format(path, content["format_version"], FORMAT)
            return dict(content["records"])
        except FileNotFoundError:
            return {}
        except InputError:
            raise
        except (ValueError, KeyError, TypeError):
            logger.warning("%s is damaged; its work will be done again.", path)
            return {}


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One run at a time writes to a folder. The system frees the lock of a killed process."""
    marker, run = folder / "store" / "README", folder / "run.json"
    # A clone has the tables without the store.
    is_ours = marker.exists() or (run.is_file() and b'"recipe"' in run.read_bytes())
    if not is_ours and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
        raise InputError(
            f"{folder / taken[0]} is not from cgpfc, and would be replaced. Choose another --out."
        )
    try:
        (folder / "store").mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another --out."
        ) from None
    lock = FileLock(folder / "store" / ".lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("Another run is writing to %s; waiting for it.", folder)
        lock.acquire()
    try:
        write_file(marker, "cgpfc keeps finished tasks here, to reuse them.\n")
        yield
    finally:
        lock.release()
