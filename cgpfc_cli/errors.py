"""The errors that the command line shows as a message, without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A mistake in a file, config or option. The message names the place and the remedy."""


class RunError(RuntimeError):
    """Valid input, but the work or a check of it failed."""


def suggestion(word: object, choices: Iterable[str]) -> str:
    """A sentence that points from a wrong name to the nearest valid one."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(str(word).casefold(), by_folded, n=1, cutoff=0)
    if not nearest:
        return "There is nothing to choose from."
    listing = f" Choices: {', '.join(by_folded.values())}." if 1 < len(by_folded) <= 24 else ""
    return f"Did you mean {by_folded[nearest[0]]!r}?{listing}"
