"""Configs as YAML."""

import re
import reprlib
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from cgpfc_cli.data.readers.source import decode
from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.experiment.config import Config
from cgpfc_cli.locations import bundled

MAX_BYTES = 1_000_000
MAX_NESTING = 20
MAX_VALUES = 100_000  # with aliases expanded


def built_in_configs() -> dict[str, Path]:
    return {path.stem: path for path in sorted(bundled("configs").glob("*.yaml"))}


def load_config(source: str | Path, is_stored: bool = False) -> Config:
    """Read and validate a YAML file, or the built-in config of this name."""
    path = built_in_configs().get(str(source), Path(source))
    return validate_config(
        {"name": path.stem, **read_yaml(path)}, str(path), path.parent, is_stored
    )


def read_yaml(path: Path) -> dict[str, Any]:
    if not path.is_file():
        near = suggestion(path, built_in_configs())
        raise InputError(f"{path} is neither a file nor a built-in config. {near}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than a config may be ({MAX_BYTES:,} bytes).")
    try:
        text = decode(path.read_bytes()).replace("\N{NO-BREAK SPACE}", " ")
        _check_size(text)
        content = yaml.load(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        advice = " Indent with spaces, not tabs." if "'\\t'" in str(error.problem) else ""
        raise InputError(f"{path}, line {line}: {error.problem}.{advice}") from None
    except InputError:
        raise InputError(f"{path} is not a text file; a config is YAML.") from None
    except (yaml.YAMLError, ValueError) as error:
        raise InputError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(content, dict):
        raise InputError(f"{path} is not a config: it needs the keys `datasets` and `methods`.")
    return content


def validate_config(
    content: dict[str, Any], origin: str, folder: Path, is_stored: bool = False
) -> Config:
    """Paths in `content` are relative to `folder`. Messages start with `origin`.

    The files that a stored config names may have gone.
    """
    try:
        return Config.model_validate(content, context={"folder": folder, "is_stored": is_stored})
    except ValidationError as error:
        problems = error.errors()
        # A list whose only entry is wrong is also reported as too short.
        causes = [problem for problem in problems if problem["type"] != "too_short"] or problems
        raise InputError("\n".join(_described(origin, cause) for cause in causes[:10])) from None


def config_content(config: Config) -> dict[str, Any]:
    """What reads back as `config`, with every setting spelled out."""
    content = config.model_dump(mode="json", exclude_none=True)
    datasets = [d.model_dump(mode="json", exclude_defaults=True) for d in config.datasets]
    return content | {"datasets": datasets}


def config_text(config: Config) -> str:
    return yaml.safe_dump(config_content(config), sort_keys=False, allow_unicode=True)


def _described(origin: str, problem: Any) -> str:
    key = "".join(f"[{at}]" if isinstance(at, int) else f".{at}" for at in problem["loc"])
    message, given = problem["msg"], reprlib.repr(problem["input"])
    if problem["type"] == "value_error":
        message = str(problem["ctx"]["error"])
    elif problem["type"] == "missing":
        message = "This key is required."
    elif choices := re.findall("'(.*?)'", problem.get("ctx", {}).get("expected", "")):
        message = f"Unknown value {given}. {suggestion(given, choices)}"
    elif problem["type"] in ("tuple_type", "model_type"):
        wanted = "a list, such as [a, b]" if problem["type"] == "tuple_type" else "keys and values"
        message = f"Expected {wanted}, not {given}."
    else:
        message = f"{message}, not {given}."
    return ": ".join(filter(None, [origin, key.lstrip("."), message]))


def _check_size(text: str) -> None:
    """Works on the flat stream of events, before anything recurses or expands."""
    n_values, sizes = 0, dict[str | None, int]()
    open_collections: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, yaml.SafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, n_values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = open_collections.pop()
            sizes[anchor] = n_values - before
        n_values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(open_collections) > MAX_NESTING or n_values > MAX_VALUES:
            limits = f"a config may nest {MAX_NESTING} levels deep and hold {MAX_VALUES:,} values"
            mark: Any = event.start_mark
            raise yaml.MarkedYAMLError(problem=limits, problem_mark=mark)


class _Loader(yaml.SafeLoader):
    """Refuses a repeated key, where PyYAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    problem = f"the key {key.value!r} appears twice"
                    raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
                seen.add(key.value)
        return node
