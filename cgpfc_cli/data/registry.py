"""The benchmark data sets: what they are, and where their verified files lie."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import quote
from uuid import uuid4

import yaml

from cgpfc_cli.errors import InputError, RunError, suggestion
from cgpfc_cli.locations import bundled, cache_folder

TIMEOUT_SECONDS = 60
RETRIES = 5
BACKOFF_SECONDS = 1.0  # doubled at each retry, unless the server says how long to wait


@dataclass(frozen=True)
class Benchmark:
    """One entry of datasets/registry.yaml."""

    name: str
    title: str
    citation: str
    samples: int
    features: int
    classes: dict[str, int]
    file: str
    sha256: str
    url: str | None = None
    codes: dict[str, str] = field(default_factory=dict)
    task: str = ""
    labels: dict[str, str] | None = None
    read: dict[str, Any] = field(default_factory=dict)
    only: dict[str, str] = field(default_factory=dict)
    counts: bool = False


@dataclass(frozen=True)
class _File:
    path: Path
    sha256: str
    url: str = ""

    def fault(self) -> str:
        """One of missing, unreadable and altered, or empty."""
        try:
            with self.path.open("rb") as stream:
                found = hashlib.file_digest(stream, "sha256").hexdigest()
        except (FileNotFoundError, NotADirectoryError):
            return "missing"
        except OSError:
            return "unreadable"
        return "" if found == self.sha256 else "altered"


@cache
def benchmarks() -> dict[str, Benchmark]:
    """The registry, by name."""
    entries = yaml.safe_load((bundled("datasets") / "registry.yaml").read_bytes())
    return {name: Benchmark(name, **entry) for name, entry in entries.items()}


def status(name: str) -> str:
    """One of bundled, mirror, cached, not downloaded, not in mirror, unreadable and altered."""
    place, parts = _locate(name)
    faults = {part.fault() for part in parts} - {""}
    if faults == {"missing"}:
        return {"bundled": "altered", "mirror": "not in mirror", "cached": "not downloaded"}[place]
    return min(faults - {"missing"}, default=place)


def fetch(name: str) -> list[Path]:
    """A data set's verified files. Those that the cache lacks are downloaded first."""
    place, parts = _locate(name)
    faults = {part: fault for part in parts if (fault := part.fault())}
    for part, fault in faults.items():
        if (place, fault) != ("cached", "missing"):
            raise InputError(f"Data set {name}: {part.path} {_complaint(place, part, fault)}")
    if faults:
        _download(name, list(faults))
    return [part.path for part in parts]


def _locate(name: str) -> tuple[str, list[_File]]:
    if name not in benchmarks():
        raise InputError(f"There is no data set {name!r}. {suggestion(name, benchmarks())}")
    entry = benchmarks()[name]
    if entry.url is None:
        return "bundled", [_File(bundled("datasets") / entry.file, entry.sha256)]
    mirror = os.environ.get("CGPFC_MIRROR")
    place, folder = ("mirror", Path(mirror).expanduser()) if mirror else ("cached", cache_folder())
    if not entry.url.endswith("/"):
        parts = [_File(folder / entry.file, entry.sha256, entry.url)]
        if sheet := entry.labels:
            parts.append(_File(folder / sheet["file"], sheet["sha256"], sheet["url"]))
        return place, parts
    listing = (bundled("datasets") / f"{entry.file}.sha256").read_text("utf-8").splitlines()
    return place, [
        _File(folder / entry.file / member, sha256, entry.url + quote(member))
        for sha256, member in (line.split(maxsplit=1) for line in listing)
    ]


def _complaint(place: str, part: _File, fault: str) -> str:
    if fault == "unreadable":
        return "cannot be read. Check its permissions, and those of its folders."
    state = "is missing" if fault == "missing" else "is partial or altered: its checksum is wrong"
    remedy = {
        "bundled": "Reinstall cgpfc.",
        "mirror": f"Put a copy of {part.url} there, or unset CGPFC_MIRROR to download it.",
        "cached": "Delete it and run the command again to download a fresh copy.",
    }[place]
    return f"{state}. {remedy}"


def _download(name: str, parts: list[_File]) -> None:
    import requests
    from tqdm import tqdm
    from urllib3 import Retry

    retry = Retry(
        RETRIES,
        connect=1,  # without a network, say so soon
        status_forcelist=[429, *range(500, 600)],
        backoff_factor=BACKOFF_SECONDS,
        raise_on_status=False,
    )
    with requests.Session() as session:
        for scheme in ("http://", "https://"):
            session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=retry))
        for part in tqdm(parts, f"Downloading {name}", unit="file"):
            by_hand = f"save the file as {part.path}, or set CGPFC_MIRROR to a folder that has it"
            try:
                part.path.parent.mkdir(parents=True, exist_ok=True)
                response = session.get(part.url, timeout=TIMEOUT_SECONDS)
                response.raise_for_status()
                if hashlib.sha256(response.content).hexdigest() != part.sha256:
                    raise RunError(
                        f"Data set {name}: {part.url} arrived partial or altered (wrong checksum) "
                        f"and was discarded. Try again, {by_hand}."
                    )
                write_whole(part.path, response.content)
            except OSError as error:
                raise RunError(
                    f"Data set {name}: could not download {part.url} ({error}). Check the network "
                    f"and that the cache is writable (CGPFC_CACHE moves it), {by_hand}."
                ) from error


def write_whole(path: Path, content: bytes) -> None:
    """Into the cache, which other processes and users may be reading and writing."""
    draft = path.with_name(f".{uuid4().hex}")  # tempfile's would be readable only by its owner
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
