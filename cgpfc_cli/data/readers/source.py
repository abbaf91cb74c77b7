"""A file to its bytes, unpacked and within the limits, and bytes to lines of text."""

import bz2
import gzip
import lzma
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any

import numpy as np

from cgpfc_cli.data.cells import GAP
from cgpfc_cli.data.limits import check_bytes, check_cells
from cgpfc_cli.errors import InputError

_CHUNK = 64 * 1024**2
# The first of these that fits is taken. Judged as prose, UTF-8 digits with a few accents are
# mistaken for Korean or Cyrillic, so the sample that is judged is kept to one byte.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_OPENERS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
    b"": open,
}


def read_bytes(path: Path) -> bytes:
    try:
        if not path.is_file():
            fault = "This is not a plain file" if path.exists() else "There is no such file"
            raise InputError(f"{fault}. Check the path.")
        check_bytes(path.stat().st_size)
        with path.open("rb") as stream:
            start = stream.read(8)
        opener = next(opener for magic, opener in _OPENERS.items() if start.startswith(magic))
        with opener(path, "rb") as stream:
            content = stream.read(_CHUNK)
            if len(content) == _CHUNK:
                _measure(stream)
                stream.seek(0)
                content = stream.read()
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"Cannot be read ({error}). Fetch or export it again.") from error
    if not content or content.isspace():
        raise InputError("The file is empty. Fetch or export it again.")
    return content


def _measure(stream: IO[bytes]) -> None:
    """Walk through a large file without keeping it, so that refusing it takes no memory."""
    stream.seek(0)
    separators = dict.fromkeys((b",", b"\t", b";"), 0)
    while chunk := stream.read(_CHUNK // 16):
        check_bytes(stream.tell())
        for separator in separators:
            if separator in chunk:
                found = np.frombuffer(chunk, np.uint8) == ord(separator)
                separators[separator] += int(np.count_nonzero(found))
        check_cells(max(separators.values()))


def decode(content: bytes) -> str:
    from charset_normalizer import from_bytes

    best = from_bytes(content, steps=1, chunk_size=1, cp_isolation=_ENCODINGS).best()
    if best is None:
        raise InputError(
            "This is neither text nor a format that cgpfc knows. Save it as CSV, TSV or xlsx."
        )
    text = str(best).removeprefix("\ufeff").replace(GAP, "")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def lines_of(text: str, start: int = 0) -> Iterator[tuple[int, str]]:
    """Numbered lines, one at a time: a list of them would double the memory."""
    number = text.count("\n", 0, start)
    while start < len(text):
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        number += 1
        yield number, text[start:end]
        start = end + 1
