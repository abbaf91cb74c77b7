"""What the experiment commands do, once their options are parsed."""

import json
import logging
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from tabulate import tabulate

from cgpfc_cli.errors import RunError
from cgpfc_cli.experiment.backend import Workers
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.experiment.config_file import built_in_configs, load_config
from cgpfc_cli.experiment.experiment import Experiment
from cgpfc_cli.experiment.folder import locked
from cgpfc_cli.experiment.merging import gathered, note_shard
from cgpfc_cli.experiment.results import Results
from cgpfc_cli.experiment.runner import unfinished
from cgpfc_cli.experiment.saving import note_if_older, require_current, save, tables_folder
from cgpfc_cli.experiment.verification import verify

logger = logging.getLogger(__name__)

_SUMMARIES = {
    "cluster": ("clusters", ["dataset", "threshold"], ["n_clusters", "silhouette"]),
    "construct": ("fits", ["dataset", "method"], ["fitness", "n_features", "n_nodes"]),
    "select": (
        "stability",
        ["dataset", "method"],
        ["jaccard", "shuffled_jaccard", "nogueira", "size"],
    ),
    "evaluate": (
        "scores",
        ["dataset", "method", "feature_set", "classifier"],
        ["accuracy", "balanced_accuracy"],
    ),
}


@dataclass
class Done:
    facts: dict[str, Any]  # for --json
    lines: list[str] = field(default_factory=list)
    failure: RunError | None = None


@dataclass
class Job:
    command: str
    whole: Config
    asked: Config
    out: Path
    workers: Workers
    is_folder: bool  # the user named a finished folder, whose data need not be at hand
    shard: tuple[int, int] | None
    dry_run: bool
    check: bool = False
    accept: bool = False

    @classmethod
    def of(cls, command: str, source: str, **options: Any) -> Self:
        stored = Path(source) / "config.yaml"
        is_folder = source not in built_in_configs() and stored.is_file()
        whole = load_config(stored, command == "report") if is_folder else load_config(source)
        asked = whole.narrowed(*map(options.pop, ("seeds", "datasets", "methods")))
        if command != "report":
            verify(asked)
        if command in ("run", "report") or whole.report.layout != "plain":
            _study(whole)
        out = options.pop("out") or Path(source if is_folder else Path("results", whole.name))
        workers = Workers(options.pop("jobs"), options.pop("scheduler"))
        return cls(command, whole, asked, out, workers, is_folder, **options)

    @property
    def reports(self) -> bool:
        return self.command in ("run", "report")

    @property
    def stage(self) -> str:
        return "evaluate" if self.reports else self.command


def perform(job: Job) -> Done:
    done = Done({"command": job.command, "config": job.whole.name, "out": job.out})
    if job.dry_run or job.shard:
        _without_tables(job, done)
        return done
    folder = tables_folder(job.out, job.whole, job.asked)
    results = _finished(job, folder) if job.command == "report" else None
    experiment = None if results else Experiment(job.whole, job.asked, job.out)
    with locked(job.out):
        if experiment:
            tasks = experiment.staged(job.stage)
            done.facts["tasks"] = _counts(len(tasks), experiment.work(tasks, job.workers), 0)
            if not tasks:
                logger.info("%s has no method with anything to %s.", job.asked.name, job.stage)
                return done
            results = experiment.compute(job.stage, job.workers)
        assert results
        if folder != job.out:
            logger.info("%s holds a larger run, so these tables go to %s.", job.out, folder)
        _write(results, folder, job.reports, done)
    if job.accept or job.check:
        _guard(job, results, done)
    return done


def perform_merge(folders: list[Path], out: Path) -> Done:
    with locked(out):
        experiment, stage, reports = gathered(folders, out)
        facts = {"command": "merge", "config": experiment.whole.name, "out": out, "merged": folders}
        done = Done(facts | {"tasks": _counts(len(experiment.staged(stage)), 0, 0)})
        folder = tables_folder(out, experiment.whole, experiment.asked)
        _write(experiment.compute(stage, Workers()), folder, reports, done)
    return done


def _study(config: Config) -> Any:
    """Imported late: only a report needs matplotlib."""
    from cgpfc_cli.studies.catalogue import study_of

    return study_of(config)


def _counts(total: int, computed: int, left: int) -> dict[str, int]:
    return {"total": total, "done": total - left, "left": left, "computed": computed}


def _without_tables(job: Job, done: Done) -> None:
    experiment = Experiment(job.whole, job.asked, job.out)
    tasks = experiment.staged(job.stage, job.shard or (1, 1))
    if job.shard and not job.dry_run:
        n_computed, n_left = experiment.work(tasks, job.workers), 0
        note_shard(experiment, job.stage, job.reports, job.shard)
    else:
        n_computed, n_left = 0, len(unfinished(tasks, experiment.store))
    done.facts |= {"shard": job.shard, "tasks": _counts(len(tasks), n_computed, n_left)}
    done.lines.append(f"{len(tasks)} tasks: {len(tasks) - n_left} done, {n_left} left.")


def _finished(job: Job, folder: Path) -> Results | None:
    """A check that first computed what is missing could never find anything missing."""
    try:
        results = Results.load(folder, job.asked)
        if job.check or not job.is_folder:
            require_current(results)
    except RunError:
        if job.check:
            raise
        return None
    note_if_older(results)
    return results


def _write(results: Results, folder: Path, reports: bool, done: Done) -> None:
    name, keys, values = _SUMMARIES[results.run["stage"]]
    means = getattr(results, name).groupby(keys, sort=False)[values].mean().reset_index()
    files: dict[str, str | bytes] = {}
    if reports:
        from cgpfc_cli.report.markdown import terminal_table
        from cgpfc_cli.report.numbers import Numbers
        from cgpfc_cli.report.saving import document_files

        document = _study(results.config).report(Numbers(results))
        files |= document_files(document, pdf=results.config.report.pdf)
        done.lines.append(terminal_table(document.tables[0]))
    elif len(means):
        rows = [
            [*row[: len(keys)], *(f"{v:.3f}" for v in row[len(keys) :])] for row in means.to_numpy()
        ]
        done.lines.append(tabulate(rows, [*keys, *values], disable_numparse=True))
    folder = save(results, folder, files)
    done.facts |= {"folder": folder, "files": sorted([*results.files, *files])}
    done.facts["means"] = json.loads(means.to_json(orient="records"))
    if reports:
        done.facts["report"] = folder / "report.html"


def _guard(job: Job, results: Results, done: Done) -> None:
    from cgpfc_cli.report.check import accept_results, check_results

    if job.accept:
        done.lines.append(accept_results(results))
        done.facts["accepted"] = results.config.check.expected_path
    if job.check:
        try:
            done.lines.append(check_results(results, _study(results.config)))
        except RunError as error:
            done.failure = error
        message = str(done.failure or done.lines[-1])
        done.facts["check"] = {"passed": not done.failure, "message": message}
