"""`--check` and `--accept`: a run against accepted results and published numbers."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.report.completeness import failure
from cgpfc_cli.report.document import counted
from cgpfc_cli.report.expected import (
    STABILITY,
    Key,
    Values,
    measured,
    read_expected,
    write_expected,
)
from cgpfc_cli.report.numbers import Numbers
from cgpfc_cli.report.study import Study

_TOLERANCE_OF = (
    dict.fromkeys(["n_features", "n_nodes", "n_clusters", "n_relevant", "size"], "counts")
    | dict.fromkeys(["silhouette", "usual_silhouette"], "silhouette")
    | dict.fromkeys(["jaccard", "nogueira"], "stability")
)


def check_results(results: Results, study: Study) -> str:
    """A summary of what agreed.

    Raises
    ------
    RunError
        Naming each cell that is missing or outside its tolerance.
    """
    numbers, settings = Numbers(results), results.config.check
    found, expected = measured(numbers), read_expected(_expected_path(results))
    problems = list(_differences(found, _same_part(expected, numbers), results.config))
    summary = f"{counted(len(found), 'cell')} match {settings.expected}, seed for seed."
    if settings.published is not None and study.check:
        misses, remark = study.check(numbers)
        problems, summary = problems + misses, f"{summary} {remark}"
    if problems:
        raise failure(f"Check failed, with {counted(len(problems), 'problem')}:", problems)
    return f"Check passed: {summary}"


def accept_results(results: Results) -> str:
    """Save the run's cells as the expected ones. A filtered run leaves the others as they are."""
    numbers, path = Numbers(results), _expected_path(results)
    found, first = measured(numbers), results.config.first_seed
    if len(results.stability) and not len(results.stability_by_seed):
        raise RunError(f"{results.folder} lacks stability_by_seed.csv; `cgpfc run` writes it.")
    before = read_expected(path) if path.exists() and (results.filtered or first) else {}
    outdated = _same_part(before, numbers).keys() - found.keys()
    merged = {key: by_seed for key, by_seed in before.items() if key not in outdated}
    for key, by_seed in found.items():
        kept = before.get(key, by_seed[:0])
        if len(kept) < first:
            raise RunError(f"{path} has no seed {len(kept)} of {key}. Accept earlier seeds first.")
        merged[key] = np.concatenate([kept[:first], by_seed, kept[first + len(by_seed) :]])
    write_expected(path, merged)
    return f"Accepted {counted(len(found), 'cell')} into {path}."


def _expected_path(results: Results) -> Path:
    if path := results.config.check.expected_path:
        return path
    raise RunError(
        f"There is nothing to compare {results.config.name} with. Add "
        "`check: {expected: expected.csv}` to its config, and run it once with --accept."
    )


def _same_part(values: Values, numbers: Numbers) -> Values:
    """The cells of the data sets and methods that ran, as far as these seeds can give them."""
    covered, absent = numbers.config.coverage(), STABILITY if numbers.config.first_seed else ()
    return {k: v for k, v in values.items() if k[:2] in covered and k.measure not in absent}


def _differences(found: Values, expected: Values, config: Config) -> Iterator[str]:
    yield from (f"{key}: missing from the results" for key in expected if key not in found)
    for key, by_seed in found.items():
        wanted = expected.get(key, by_seed[:0])[config.first_seed :][: len(by_seed)]
        if len(wanted) < len(by_seed):
            seed = config.first_seed + len(wanted)
            yield f"{key}: no expected value for seed {seed}; --accept saves it"
        elif problem := _difference(key, by_seed, wanted, config):
            yield f"{key}: {problem}"


def _difference(key: Key, found: np.ndarray, wanted: np.ndarray, config: Config) -> str:
    limit = config.check.tolerances[_TOLERANCE_OF.get(key.measure, key.measure)]
    if key.measure in STABILITY:
        found, wanted = found[-1:], wanted[-1:]
        if np.isnan(found) and np.isnan(wanted):  # as for a single split
            return ""
    with np.errstate(invalid="ignore"):  # a user's fitness may be infinite
        distances = np.where(found == wanted, 0, np.abs(found - wanted))
    if round(distances.sum(), 9) <= limit:
        return ""
    worst = int(distances.argmax())
    problem = f"{found[worst]:g}, expected {wanted[worst]:g}"
    if key.measure not in STABILITY:
        problem += f" in seed {config.first_seed + worst}; "
        problem += f"{distances.sum():.4g} apart over {counted(len(found), 'seed')}"
    return f"{problem} (tolerance {limit:g})"
