"""Finished records, in one JSON file for each split.

A file is named after what it holds, so stores can be copied over each other, and several commands
can add to one at once.
"""

import json
import logging
import uuid
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from cgpfc_cli.errors import InputError
from cgpfc_cli.files import check_format, write_file
from cgpfc_cli.methods.adapter import Record
from cgpfc_cli.sources import digest

FORMAT = 2

logger = logging.getLogger(__name__)


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / "store"
        self._loaded: dict[str, dict[str, Record]] = {}
        self._times_path = self.folder / "times" / f"{uuid.uuid4().hex}.jsonl"

    def records(self, split_key: str) -> dict[str, Record]:
        if split_key not in self._loaded:
            found = [self._read(path) for path in self._paths[split_key]]
            self._loaded[split_key] = {key: one[key] for one in found for key in one}
        return self._loaded[split_key]

    def add(self, split_key: str, records: dict[str, Record], seconds: dict[str, float]) -> None:
        """Records of other settings stay."""
        if not records:
            return
        merged = self.records(split_key) | records
        path = self.folder / f"{split_key}.{digest(sorted(merged))[:8]}.json"
        write_file(path, json.dumps({"format_version": FORMAT, "records": merged}, sort_keys=True))
        for outdated in set(self._paths[split_key]) - {path}:
            outdated.unlink(missing_ok=True)
        self._loaded[split_key], self._paths[split_key] = merged, [path]
        self.seconds[split_key] |= seconds
        self._times_path.parent.mkdir(exist_ok=True)
        with self._times_path.open("a") as times:
            times.write(json.dumps([split_key, seconds]) + "\n")

    @cached_property
    def seconds(self) -> dict[str, dict[str, float]]:
        """The CPU time of each fit, apart from the records because it varies between runs."""
        found: dict[str, dict[str, float]] = defaultdict(dict)
        for path in sorted(self.folder.glob("times/*.jsonl")):
            for line in path.read_bytes().splitlines():
                with suppress(ValueError):  # a kill can cut the last line short
                    split_key, seconds = json.loads(line)
                    found[split_key] |= seconds
        return found

    @cached_property
    def _paths(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for path in sorted(self.folder.glob("*/*.json")):
            paths[f"{path.parent.name}/{path.name.partition('.')[0]}"].append(path)
        return paths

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
