"""Code that a config names: finding it, noticing an edit to it, and building its estimators.

A reference is `package.module.Name`, `package.module:name` or `file.py:name`.
"""

import random
import re
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.metadata import packages_distributions, version
from importlib.util import find_spec, module_from_spec
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.base import clone

from cgpfc_cli.errors import InputError, suggestion
from cgpfc_cli.locations import PACKAGE
from cgpfc_cli.sources import digest, sources_of

# The dot keeps out text such as XGBoost's "binary:logistic".
_REFERENCE = re.compile(r"(.+\.py|\w+(\.\w+)+):\w+")
_TAKES_CODE = re.compile(r"(\w*_)?(estimator|func)")
_INSTALLED = [Path(sysconfig.get_path(kind)) for kind in ("stdlib", "purelib", "platlib")]


def mapped(value: Any, change: Callable[[str], Any], key: str = "") -> Any:
    """`value` with each reference in it changed."""
    if isinstance(value, dict):
        return {name: mapped(inner, change, str(name)) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [mapped(inner, change, key) for inner in value]
    is_reference = isinstance(value, str) and (
        _REFERENCE.fullmatch(value) or (_TAKES_CODE.fullmatch(key) and "." in value)
    )
    return change(value) if is_reference else value


def references(value: Any) -> list[str]:
    found: list[str] = []
    mapped(value, found.append)
    return found


def split(reference: str) -> tuple[str, str]:
    """The file or module, and the name in it."""
    home, _, name = reference.rpartition(":" if ":" in reference else ".")
    return home, name


def located(reference: str, folder: Path) -> str:
    home, name = split(reference)
    return (
        f"{(folder / Path(home).expanduser()).absolute()}:{name}" if _is_file(home) else reference
    )


def fingerprint(reference: str) -> str:
    """Changes with the user's source and with the versions of what it imports. Runs none of it."""
    name, texts, packages = _ingredients(reference)
    return digest(name, texts, [_package_digest(one) for one in sorted(packages)])


def versions(named: Iterable[str]) -> dict[str, str]:
    """Of the libraries that these references are from, or that their files import."""
    packages = {package for reference in named for package in _ingredients(reference)[2]}
    libraries = {name for package in packages for name in _distributions().get(package, ())}
    return {name: version(name) for name in sorted(libraries)}


def _ingredients(reference: str) -> tuple[str, list[str], set[str]]:
    home, name = split(reference)
    package = home.partition(".")[0]
    if _is_file(home):
        if not Path(home).is_file():
            raise InputError(f"There is no file {home}.")
        texts, packages = sources_of(Path(home), Path(home).parent)
    elif package.isidentifier() and find_spec(package):
        texts, packages, name = [], {package}, reference
    else:
        raise InputError(
            f"{reference}: no package {package!r} is installed. Write package.module.Class, or "
            "file.py:Class for a file of your own."
        )
    return name, texts, packages


def load(reference: str) -> Any:
    home, name = split(reference)
    try:
        module = (
            _file_module(home, Path(home).read_bytes()) if _is_file(home) else import_module(home)
        )
    except Exception as error:
        raise InputError(f"{reference} cannot be imported: {explained(error)}") from None
    if not hasattr(module, name):
        public = [other for other in dir(module) if not other.startswith("_")]
        raise InputError(f"{home} has no {name!r}. {suggestion(name, public)}")
    return getattr(module, name)


def build(reference: str, settings: dict[str, Any]) -> Any:
    """A new estimator from a class, a function that returns one, or an instance."""
    target, given = load(reference), {key: _built(v, key) for key, v in settings.items()}
    direct = {}
    if isinstance(target, type) or not hasattr(target, "fit"):
        parameters = signature(target).parameters
        direct = {key: value for key, value in given.items() if key in parameters}
        # YAML has no tuples, and many estimators insist on them.
        direct |= {
            key: tuple(value)
            for key, value in direct.items()
            if isinstance(value, list) and isinstance(parameters[key].default, tuple)
        }
        for name, parameter in parameters.items():
            is_needed = parameter.default is Parameter.empty and parameter.kind not in (
                Parameter.VAR_KEYWORD,
                Parameter.VAR_POSITIONAL,
            )
            if is_needed and name not in direct:
                raise InputError(f"{reference} needs the setting {name!r}.")
        target = target(**direct)
    if not hasattr(target, "fit") or not hasattr(target, "get_params"):
        raise InputError(f"{reference} is no scikit-learn estimator: it needs fit and get_params.")
    estimator, known = clone(target), target.get_params()
    for key in given.keys() - direct.keys() - known.keys():
        raise InputError(f"{reference} has no setting {key!r}. {suggestion(key, known)}")
    return estimator.set_params(**{key: given[key] for key in given if key not in direct})


def explained(error: BaseException) -> str:
    """The error, with the user's own line if it passed through one."""
    text = f"{type(error).__name__}: {error}"
    for frame in reversed(traceback.extract_tb(error.__traceback__)):
        if _is_users(Path(frame.filename)):
            return f"{text}\n  {frame.filename}, line {frame.lineno}, in {frame.name}: {frame.line}"
    return text


@contextmanager
def global_seed(seed: int) -> Iterator[None]:
    """For code that draws from the global generators."""
    states = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(states[0])
        np.random.set_state(states[1])  # noqa: NPY002


def _built(value: Any, key: str) -> Any:
    if isinstance(value, dict) and "estimator" in value:
        return build(value["estimator"], value.get("settings") or {})
    if isinstance(value, dict):
        return {name: _built(inner, str(name)) for name, inner in value.items()}
    if isinstance(value, list):
        return [_built(inner, key) for inner in value]
    found = mapped(value, load, key)
    return build(value, {}) if found is not value and hasattr(found, "fit") else found


def _is_file(home: str) -> bool:
    return home.endswith(".py")


def _is_users(path: Path) -> bool:
    return path.is_file() and not any(map(path.is_relative_to, [PACKAGE, *_INSTALLED]))


@cache
def _package_digest(package: str) -> str:
    """Its version; and its source if it lies outside site-packages, where it can be edited."""
    spec = find_spec(package) if package.isidentifier() and package != "__main__" else None
    folders = map(Path, (spec and spec.submodule_search_locations) or ())
    places = [*folders] or [Path((spec and spec.origin) or "")]
    editable = [place for place in places if not any(map(place.is_relative_to, _INSTALLED))]
    files = [f for place in editable if place.name for f in (place, *sorted(place.rglob("*.py")))]
    texts = [file.read_bytes().hex() for file in files if file.is_file()]
    return digest(texts, [version(name) for name in _distributions().get(package, ())])


@cache
def _file_module(path: str, source: bytes) -> ModuleType:
    """Compiled from `source` itself: cached bytecode would miss an edit within the same second."""
    name = Path(path).stem  # as `import` would name it, which Numba's cache relies on
    if not name.isidentifier() or name in sys.modules or find_spec(name):
        name = f"{name}_{digest(path, source.hex())}"
    module = sys.modules[name] = module_from_spec(ModuleSpec(name, None, origin=path))
    module.__file__ = path
    sys.path.append(str(Path(path).parent))  # so that it can import the files beside it
    sys.dont_write_bytecode = True  # and theirs is never cached either
    exec(compile(source, path, "exec"), vars(module))
    return module


_distributions = cache(packages_distributions)
