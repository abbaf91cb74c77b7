"""A model as a Python module, which runs the library's own source for judging samples."""

import ast
import inspect
from collections.abc import Sequence
from textwrap import fill
from types import ModuleType

from cgpfc_cli.methods.formula_classifier import adapting, judging, reading, reference, shifts
from cgpfc_cli.preprocessing.steps import Step, steps_source

_HEAD = '''\
"""A model exported by cgpfc. Needs only NumPy.

`samples` is a DataFrame, or a dictionary from gene names to measured values. Give every gene that
was measured, since the model may rank its genes among them.

predict(samples)        each sample's class; None where it cannot be judged
predict_proba(samples)  a column for each of CLASSES; NaN where it cannot be judged
judge(samples).reasons  why not

Each takes `adapt`, `force` and `same_scale`, and raises ValueError if too many genes are lacking.
"""
'''

_TAIL = '''
construct_from_inputs = construct


def class_scores(inputs):
    panel = {REFERENCE.genes[at]: column for at, column in zip(REFERENCE.panel, inputs.T)}
    formulas = construct_from_inputs(panel or {"": np.zeros(len(inputs))})
    return formulas @ np.reshape(WEIGHTS, (-1, len(CLASSES))) + INTERCEPTS


JUDGE = Judge(REFERENCE, preprocess, class_scores)


def judge(samples, adapt=False, force=False, same_scale=False):
    names = list(samples.keys())
    pairs = sorted(match_names(REFERENCE.genes, list(map(str, names))).items())
    present = np.array([gene for gene, _ in pairs], dtype=np.intp)
    JUDGE.check_genes(present, force)
    X = np.empty((np.size(samples[names[0]]), len(pairs)))
    if hasattr(samples, "iloc") and samples.ndim == 2:
        X[:] = samples.iloc[:, [at for _, at in pairs]].to_numpy(float)
    else:
        for column, (_, at) in enumerate(pairs):
            X[:, column] = samples[names[at]]
    return JUDGE.judge(X, present, adapt, force, same_scale)


def construct(samples):
    """A column for each row of WEIGHTS."""
    inputs = judge(samples).reading.inputs
    panel = {REFERENCE.genes[at]: column for at, column in zip(REFERENCE.panel, inputs.T)}
    return construct_from_inputs(panel or samples)


def predict_proba(samples, adapt=False, force=False, same_scale=False):
    return judge(samples, adapt, force, same_scale).trusted


def predict(samples, adapt=False, force=False, same_scale=False):
    rows = predict_proba(samples, adapt, force, same_scale)
    return [None if np.isnan(row[0]) else CLASSES[row.argmax()] for row in rows]
'''


def match_exactly(wanted: Sequence[str], offered: Sequence[str]) -> dict[int, int]:
    """Positions in `wanted` to positions in `offered`."""
    if wanted == offered:
        return dict(enumerate(range(len(wanted))))
    position = {name: at for at, name in enumerate(offered)}
    return {at: position[name] for at, name in enumerate(wanted) if name in position}


def standalone_source(
    scores: str, steps: Sequence[Step], trained: reference.Reference, names: ModuleType | None
) -> str:
    """`scores` defines `construct` over the panel's inputs, CLASSES, INTERCEPTS and WEIGHTS.

    `names` is a module that defines `match_names`, for genes that are spelt differently.
    """
    exactly = f"{inspect.getsource(match_exactly)}\n\nmatch_names = match_exactly\n"
    parts = [
        _HEAD + _inlined(scores),
        *(
            _inlined(inspect.getsource(module))
            for module in (reference, reading, shifts, adapting, judging)
        ),
        _inlined(inspect.getsource(names)) if names else exactly,
        steps_source(list(steps)),
        f"REFERENCE = {_literal(trained)}\n{_TAIL}",
    ]
    return "\n\n".join(parts)


def _inlined(source: str) -> str:
    """Without the docstring, and without imports of what the same file will hold."""
    lines, (first, *others) = source.splitlines(keepends=True), ast.parse(source).body
    own = [n for n in others if isinstance(n, ast.ImportFrom) and "cgpfc_cli" in (n.module or "")]
    for node in reversed([first, *own]):
        del lines[node.lineno - 1 : node.end_lineno]
    return "".join(lines)


def _literal(value: object) -> str:
    if hasattr(value, "_asdict"):
        fields = "".join(
            f"    {name}={_literal(part)},\n" for name, part in value._asdict().items()
        )
        return f"{type(value).__name__}(\n{fields})"
    # Lines may break only at the plain spaces between items, so those in names are escaped.
    if isinstance(value, list):
        items = ", ".join(
            ascii(item).replace(" ", r"\x20" * isinstance(item, str)) for item in value
        )
        return fill(f"[{items}]", 100, break_long_words=False, break_on_hyphens=False)
    return ascii(value)
