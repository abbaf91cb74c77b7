"""An output folder, whose files change together and never at the cost of another result."""

import json
import logging
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from cgpfc_cli.errors import InputError, RunError
from cgpfc_cli.files import check_format, write_file

FORMAT = 1
MANIFEST = "manifest.json"
OUTPUTS = (
    *("clusters.csv", "examples.csv", "fits.csv", "models.csv", "scores.csv", "stability.csv"),
    *("config.yaml", "figures", "partial", "report.html", "report.md", "run.json", "tables"),
    *("genes.csv", "model.json", "model.py", "model.tex", "predictions.csv", MANIFEST),
)

logger = logging.getLogger(__name__)


class Manifest(NamedTuple):
    files: list[str]
    origins: list[str]  # stand for the data and settings that the files came from


def manifest_of(folder: Path) -> Manifest | None:
    """None if the folder holds no result of ours."""
    with suppress(OSError, json.JSONDecodeError, UnicodeError, KeyError, TypeError):
        content = json.loads((folder / MANIFEST).read_bytes())
        files, origins = content["files"], content["origins"]
        check_format(folder / MANIFEST, content["format_version"], FORMAT)
        inside = [f for f in files if (folder / f).resolve().is_relative_to(folder.resolve())]
        return Manifest(inside, origins)
    with suppress(OSError):
        if b'"recipe"' in (folder / "run.json").read_bytes():  # results of format 1 list nothing
            paths = [
                *map(folder.joinpath, OUTPUTS),
                *folder.glob("tables/*"),
                *folder.glob("figures/*"),
            ]
            files = [path.relative_to(folder).as_posix() for path in paths if path.is_file()]
            return Manifest(files, ["unknown"])
    return None


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One command at a time writes to a folder. The system frees the lock of a killed process."""
    is_ours = (
        manifest_of(folder) or (folder / ".lock").exists() or (folder / "store/README").exists()
    )
    if not is_ours and (taken := [name for name in OUTPUTS if (folder / name).exists()]):
        raise InputError(
            f"{folder / taken[0]} is not from cgpfc, and would be replaced. Choose another --out."
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            logger.info("Another run is writing to %s; waiting for it.", folder)
            lock.acquire()
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another --out."
        ) from None
    try:
        yield
    finally:
        lock.release()


def publish(
    folder: Path, files: Mapping[str, str | bytes], origins: Collection[str]
) -> Path | None:
    """Put `files` in place of the folder's result, all or none. The caller holds the lock.

    If that result has an origin which the new one lacks, it moves to `earlier/N`, which is
    returned.
    """
    before = manifest_of(folder) or Manifest([], [])
    listing = {"format_version": FORMAT, "files": sorted(files), "origins": sorted(origins)}
    contents = {
        name: content.encode() if isinstance(content, str) else content
        for name, content in {**files, MANIFEST: json.dumps(listing, indent=1) + "\n"}.items()
    }
    if all((folder / n).is_file() and (folder / n).read_bytes() == c for n, c in contents.items()):
        return None
    old = [n for n in dict.fromkeys([MANIFEST, *before.files, *files]) if (folder / n).exists()]
    is_foreign = any(n not in (MANIFEST, *before.files) or (folder / n).is_dir() for n in old)
    drafts = folder / ".draft"
    earlier = next(path for n in count(1) if not (path := folder / "earlier" / str(n)).exists())
    try:
        for name, content in contents.items():
            write_file(drafts / name, content)
        # run.json vouches for the tables, so it is the first to go and the last to come.
        leaving = sorted(old, key=lambda name: name != "run.json")
        coming = sorted(contents, key=lambda name: name == "run.json")
        _move(
            [(folder / n, earlier / n) for n in leaving]
            + [(drafts / n, folder / n) for n in coming]
        )
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    if old and (is_foreign or not set(before.origins) <= set(origins)):
        logger.info("The result that was in %s is now in %s.", folder, earlier)
        return earlier
    shutil.rmtree(earlier, ignore_errors=True)
    with suppress(OSError):
        earlier.parent.rmdir()
    return None


def _move(moves: list[tuple[Path, Path]]) -> None:
    """Make every move, or take them all back."""
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            done.append((source, target))
            source.replace(target)
    except BaseException as error:
        for origin, moved in reversed(done):
            if not origin.exists():
                moved.replace(origin)
        if isinstance(error, OSError):
            raise RunError(
                f"Could not write {error.filename}: {error.strerror}. The folder is as it was; "
                "mend this and run the command again."
            ) from error
        raise
