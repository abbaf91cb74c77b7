"""The names of the features, the same way at training and at prediction."""

from collections.abc import Sequence

import pandas as pd

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import NO_VALUE
from cgpfc_cli.data.names import dates_among, listing, match_names, numbered, repeated, undated
from cgpfc_cli.data.table import Axis

_NO_GENES = (words.COVARIATE, words.SUBJECT, words.CLASS)


def name_features(genes: Axis, known: Sequence[str], notes: list[str]) -> list[str]:
    """Unique names. Those that stand for one in `known` take its spelling."""
    if genes.names is None:
        notes.append("The features have no names, so they are numbered in the file's order.")
        return [f"feature{j}" for j in range(1, genes.size + 1)]
    written = [undated(name) or "unnamed" for name in genes.names]
    if dates := dates_among(written):
        notes.append(
            f"Gene names that a spreadsheet turned into dates were kept so: {listing(dates)}. "
            "2-Sep was SEPT2, and 1-Mar either MARCH1 or MARC1."
        )
    names = numbered(written)
    if known:
        return _as_known(written, names, known, notes)
    if names != written:
        repeats = repeated(written)
        example = names[written.index(repeats[0])]
        notes.append(f"Repeated names were numbered, as in {example!r}: {listing(repeats)}.")
    if "" in genes.names:
        notes.append("Features without a name are called 'unnamed'.")
    suspects = words.annotation_among(names)
    if covariates := [name for name in suspects if words.says(name, *_NO_GENES)]:
        notes.append(f"Used as features: {listing(covariates)}. --ignore leaves one out.")
    return names


def describe_features(genes: Axis, names: list[str]) -> pd.Series | None:
    """The symbol and the description that the file gives beside each feature's name."""
    parts = []
    for kind in (words.SYMBOL, words.DESCRIPTION):
        able = [name for name in genes.fields if name != genes.key and words.says(name, kind)]
        parts += [genes.fields[name] for name in able[:1]]
    if not parts:
        return None
    texts = [
        ": ".join(dict.fromkeys(t for t in told if t != name and t.casefold() not in NO_VALUE))
        for name, *told in zip(names, *parts, strict=True)
    ]
    return pd.Series(texts, names, name="description") if any(texts) else None


def _as_known(
    written: list[str], names: list[str], known: Sequence[str], notes: list[str]
) -> list[str]:
    pairs = match_names(known, names)
    repeats = set(repeated(written))
    # Only their order tells repeats apart, which is no guide once the genes have been reordered.
    positions = [pairs[i] for i in sorted(pairs)]
    if matched := [written[j] for j in positions if written[j] in repeats]:
        which = listing(dict.fromkeys(matched))
        if positions == sorted(positions):
            notes.append(f"Repeated names were matched to the model's by their order: {which}.")
        else:
            notes.append(
                f"Repeated names cannot be told apart, as the genes are not in the order of "
                f"training: {which}. Restore that order, or write them as the model does: "
                f"{names[written.index(matched[0])]!r}."
            )
            names = numbered(written, "{} (unmatched, {} of {})")
            pairs = {i: j for i, j in pairs.items() if written[j] not in repeats}
    if now_repeated := sorted(repeats.intersection(known)):
        notes.append(f"Repeated here but not in training, so unmatched: {listing(now_repeated)}.")
    if respelt := [(names[j], known[i]) for i, j in pairs.items() if names[j] != known[i]]:
        notes.append(
            "{} names are spelt differently from the model's: {!r} was taken for {!r}.".format(
                len(respelt), *respelt[0]
            )
        )
    spelling = {j: known[i] for i, j in pairs.items()}
    return [spelling.get(j, name) for j, name in enumerate(names)]
