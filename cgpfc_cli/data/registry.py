"""The benchmark data sets: what they are, and where their verified files lie."""

import hashlib
import os
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from urllib.parse import quote

import yaml

from cgpfc_cli.errors import InputError, RunError, suggestion
from cgpfc_cli.locations import bundled, cache_folder

TIMEOUT_SECONDS = 60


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


@dataclass(frozen=True)
class _Part:
    path: Path
    sha256: str
    url: str | None

    def is_intact(self) -> bool:
        try:
            with self.path.open("rb") as stream:
                return hashlib.file_digest(stream, "sha256").hexdigest() == self.sha256
        except OSError:
            return False


@cache
def benchmarks() -> dict[str, Benchmark]:
    """The registry, by name."""
    entries = yaml.safe_load((bundled("datasets") / "registry.yaml").read_bytes())
    return {name: Benchmark(name, **entry) for name, entry in entries.items()}


def status(name: str) -> str:
    """One of bundled, mirror, cached, not downloaded, not in mirror and altered."""
    place, parts = _locate(name)
    faulty = [part for part in parts if not part.is_intact()]
    if not faulty:
        return place
    if place == "bundled" or any(part.path.exists() for part in faulty):
        return "altered"
    return "not in mirror" if place == "mirror" else "not downloaded"


def fetch(name: str) -> list[Path]:
    """A data set's verified files. Those that the cache lacks are downloaded first."""
    place, parts = _locate(name)
    faulty = [part for part in parts if not part.is_intact()]
    for part in faulty:
        if place != "cached" or part.path.exists():
            raise InputError(_complaint(name, place, part))
    if faulty:
        _download(name, faulty)
    return [part.path for part in parts]


def _locate(name: str) -> tuple[str, list[_Part]]:
    if name not in benchmarks():
        raise InputError(f"There is no data set {name!r}. {suggestion(name, benchmarks())}")
    entry = benchmarks()[name]
    if entry.url is None:
        return "bundled", [_Part(bundled("datasets") / entry.file, entry.sha256, None)]
    mirror = os.environ.get("CGPFC_MIRROR")
    place, folder = ("mirror", Path(mirror).expanduser()) if mirror else ("cached", cache_folder())
    if not entry.url.endswith("/"):
        return place, [_Part(folder / entry.file, entry.sha256, entry.url)]
    listing = (bundled("datasets") / f"{entry.file}.sha256").read_text("utf-8").splitlines()
    return place, [
        _Part(folder / entry.file / member, sha256, entry.url + quote(member))
        for sha256, member in (line.split(maxsplit=1) for line in listing)
    ]


def _complaint(name: str, place: str, part: _Part) -> str:
    fault = "is partial or altered: its checksum is wrong" if part.path.exists() else "is missing"
    remedy = {
        "bundled": "Reinstall cgpfc.",
        "mirror": f"Put a copy of {part.url} there, or unset CGPFC_MIRROR to download it.",
        "cached": "Delete it and run the command again to download a fresh copy.",
    }[place]
    return f"Data set {name}: {part.path} {fault}. {remedy}"


def _download(name: str, parts: list[_Part]) -> None:
    import pooch
    from tqdm import tqdm

    pooch.get_logger().setLevel("WARNING")
    downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
    for part in tqdm(parts, f"Downloading {name}", unit="file"):
        by_hand = f"save the file as {part.path}, or set CGPFC_MIRROR to a folder that has it"
        try:
            part.path.parent.mkdir(parents=True, exist_ok=True)
            pooch.retrieve(
                part.url, part.sha256, part.path.name, part.path.parent, downloader=downloader
            )
        except ValueError as error:
            raise RunError(
                f"Data set {name}: {part.url} arrived partial or altered (wrong checksum) and was "
                f"discarded. Try again, {by_hand}."
            ) from error
        except OSError as error:
            raise RunError(
                f"Data set {name}: could not download {part.url} ({error}). Check the network and "
                f"that the cache is writable (CGPFC_CACHE moves it), {by_hand}."
            ) from error
