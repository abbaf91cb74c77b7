"""`run.json` and `config.yaml`: what a folder's tables were computed from."""

import json
from pathlib import Path
from typing import Any

from cgpfc_cli.data.registry import benchmarks
from cgpfc_cli.errors import InputError
from cgpfc_cli.experiment.cohort import Cohort
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import config_content, read_yaml, validate_config
from cgpfc_cli.experiment.entries import FILE_KEYS
from cgpfc_cli.experiment.plan import engine_digest
from cgpfc_cli.experiment.store import FORMAT
from cgpfc_cli.files import check_format
from cgpfc_cli.methods import outside
from cgpfc_cli.sources import digest, sources_of, versions

Run = dict[str, Any]

_PRESENTATION = ("name", "description", "report", "check")
_FORMAT_1_DATASET = {
    **dict.fromkeys(["label", "labels", "groups", "orientation", "sheet", "decimal"]),
    **dict.fromkeys(["keep_top", "protocol", "seeds", "panel"]),
    **{
        "ignore": [],
        "keep": [],
        "normalise": "auto",
        "standardise": False,
        "shuffle_labels": False,
    },
}
_FORMAT_1_PROTOCOL = {
    **{"kind": "cross-validation", "folds": 10, "test_size": 0.3},
    **{"fixed_split": False, "folds_within_test": None},
}


def describe_run(stage: str, whole: Config, asked: Config, cohorts: dict[str, Cohort]) -> Run:
    """Records are keyed by these versions, so they are the ones that computed every number."""
    is_filtered = not includes(asked.coverage(), whole.coverage())
    shapes = {m.name: [m.definition.kind, m.definition.feature_sets] for m in asked.methods}
    run = {
        "format_version": FORMAT,
        "stage": stage,
        "recipe": recipe(config_content(asked)),
        "filtered": is_filtered,
        "versions": versions() | outside.versions(asked.references),
        "own_code": own_code(asked),
        "outside_code": outside_code(asked),
        "users_files": users_files(asked),
        "methods": shapes,
        "datasets": {name: summary(cohort) for name, cohort in cohorts.items()},
        "first_seed": asked.first_seed,
        "coverage": [[*pair, len(seeds)] for pair, seeds in asked.coverage().items()],
    }
    return json.loads(json.dumps(run | ({"whole": config_content(whole)} if is_filtered else {})))


def read_run(folder: Path) -> Run:
    """Empty if the folder has no readable `run.json`."""
    try:
        run = dict(json.loads((folder / "run.json").read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
    if "format_version" in run:
        check_format(folder / "run.json", run["format_version"], FORMAT)
    return run


def stored_config(folder: Path, run: Run) -> Config | None:
    """The folder's config.yaml, unless it is not the one that gave its tables."""
    try:
        content = read_yaml(folder / "config.yaml")
        found = _format_1_recipe(content) if run["format_version"] == 1 else recipe(content)
        is_intact = found == run["recipe"]
        return validate_config(content, "", folder, is_stored=True) if is_intact else None
    except (InputError, KeyError, TypeError):
        return None


def recipe(content: dict[str, Any]) -> str:
    """Stands for every setting that a number depends on. A file counts by its checksum instead."""
    return digest(_portable({key: content[key] for key in content if key not in _PRESENTATION}))


def origins(config: Config, run: Run) -> set[str]:
    """One for each part of a result, so that a larger run has all those of a smaller one."""
    content, found = _portable(config_content(config)), {f"cgpfc {run['versions']['cgpfc']}"}
    methods = {m["name"]: m | {"datasets": None} for m in content["methods"]}
    for dataset, entry in zip(config.datasets, content["datasets"], strict=True):
        data = [entry | {"seeds": None}, run["datasets"][dataset.name]["checksum"]]
        data.append(config.protocol_of(dataset).model_dump())
        found |= {digest(data, methods[method.name]) for method in config.methods_on(dataset)}
        found |= {f"seed {seed}" for seed in config.seed_range(dataset)}
    parts = [*content["classifiers"], *config.feature_sets, *run.get("outside_code", {}).values()]
    return found | set(map(digest, parts))


def own_code(config: Config) -> str:
    built_in = sorted({m.definition.fingerprint() for m in config.methods if m.method})
    return digest(engine_digest(), built_in)


def outside_code(config: Config) -> dict[str, str]:
    return {Path(one).name: outside.fingerprint(one) for one in config.references}


def users_files(config: Config) -> dict[str, str]:
    """Of those that are at hand: a folder can be read without the code that made it."""
    paths = [Path(outside.split(reference)[0]) for reference in config.references]
    return {p.name: digest(sources_of(p, p.parent)[0]) for p in paths if p.is_file()}


def coverage(run: Run) -> dict[tuple[str, str], range]:
    first = run.get("first_seed", 0)
    return {(d, m): range(first, first + n_seeds) for d, m, n_seeds in run.get("coverage", [])}


def includes(larger: dict[tuple[str, str], range], smaller: dict[tuple[str, str], range]) -> bool:
    return all(set(seeds) <= set(larger.get(pair, ())) for pair, seeds in smaller.items())


def summary(cohort: Cohort) -> dict[str, Any]:
    counts = {name: int((cohort.y == code).sum()) for code, name in enumerate(cohort.classes)}
    facts = {
        "samples": len(cohort.y),
        "features": len(cohort.features),
        "classes": counts,
        "log_cpm": cohort.is_log_cpm,
        "checksum": cohort.checksum,
        "names": digest(cohort.features),
    }
    return facts | (
        {"validation": list(map(summary, cohort.validation))} if cohort.validation else {}
    )


def _portable(value: Any, key: str = "") -> Any:
    """Without the folders of files, so that a project can move."""
    if isinstance(value, dict):
        return {name: _portable(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_portable(inner, key) for inner in value]
    if key in FILE_KEYS:
        return value if value in benchmarks() else "file"
    return outside.mapped(value, lambda reference: Path(reference).name, str(key))


def _format_1_recipe(content: dict[str, Any]) -> str:
    settings = {key: content[key] for key in content if key not in _PRESENTATION}
    settings["protocol"] = _FORMAT_1_PROTOCOL | content["protocol"]
    settings["methods"] = [{"datasets": None, "classifiers": None} | m for m in content["methods"]]
    settings["datasets"] = [_FORMAT_1_DATASET | dataset for dataset in content["datasets"]]
    for dataset in settings["datasets"]:
        if dataset["protocol"] is not None:
            dataset["protocol"] = _FORMAT_1_PROTOCOL | dataset["protocol"]
        if dataset["source"] not in benchmarks():
            del dataset["source"], dataset["labels"]
    return digest(1, [1] * len(content["methods"]), settings)
