"""Tables with several measurements a sample, such as `Intensity S1` and `Peptides S1`."""

import re
from collections import defaultdict

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.names import find_name, listing
from cgpfc_cli.data.options import ReadOptions
from cgpfc_cli.data.table import RawTable
from cgpfc_cli.errors import InputError, suggestion

_AMOUNT = r"intensity|signal|abundances?|quantity|area|counts?|reads|ibaq|lfq|[ct]pm|[fr]pkm"
_ASIDE = (
    r"detection|p.?val(?:ue)?|q.?value|n?beads?|stderr|stdev|n?arrays|peptides|psms|spectral|ms.ms"
    r"|coverage|identification|call|score|min|max(?!lfq)"
)
_QUALIFIER = (
    r"avg|raw|normali[sz]ed|scaled|corrected|expected|total|unique|razor|maxlfq|reporter|sequence"
    r"|peak|log2|type"
)
_WORD = rf"(?:{_AMOUNT}|{_ASIDE}|{_QUALIFIER})"
_GAP = r"[\W_]+"
_MEASURE = rf"{_WORD}(?:{_GAP}{_WORD})*"
_IS_AMOUNT = re.compile(rf"(?!.*(?:{_ASIDE})).*(?:{_AMOUNT})", re.I)
MAX_COLUMNS = 50_000

Block = dict[int, str]


def choose_block(table: RawTable, options: ReadOptions) -> None:
    """Keep one measurement of each sample, under the sample's name, if there are several."""
    names = table.columns.names or []
    may_have = not table.orientation and len(names) <= MAX_COLUMNS
    blocks = found = _blocks(names, _MEASURE) if may_have else {}
    if options.values:
        if may_have and not find_name(options.values, blocks):
            blocks |= _blocks(names, _pattern(options.values))
        if not (chosen := find_name(options.values, blocks)):
            advice = suggestion(options.values, blocks) if blocks else "--sheet chooses a layer."
            raise InputError(f"--values: no block of columns is named {options.values!r}. {advice}")
    else:
        blocks = _parallel(blocks, names)
        if not (blocks and _could_be_genes_in_rows(names, options)):
            return
        chosen = _evident(blocks)
    block = blocks.pop(chosen)
    others = {name: other for name, other in blocks.items() if len(other) >= len(block)}
    # A sample's own name may hold a measure's word, as in `Intensity Area_1`.
    taken = {j for other in found.values() if len(other) == len(block) for j in other}
    whole = _blocks(names, _pattern(chosen)).get(chosen, {})
    block |= {j: sample for j, sample in whole.items() if j not in taken}
    table.unread_columns = {j for other in others.values() for j in other} - block.keys()
    table.annotation_columns = [j for j in range(len(names)) if j not in block]
    for j, sample in block.items():
        names[j] = sample
    table.evident_orientation = "genes-in-rows"
    table.hints.add(chosen)
    choices = f" --values chooses another block: {listing(others, 12)}." if others else ""
    table.notes.append(f"The values were read from the {chosen!r} columns.{choices}")


def _blocks(names: list[str], measure: str) -> dict[str, Block]:
    """For each measure that begins or ends several names, the samples that the rest names."""
    patterns = [
        re.compile(rf"(?P<measure>(?>{measure}(?![^\W_]))){_GAP}(?P<sample>[^\W_].*)", re.I),
        re.compile(rf"(?P<sample>.+?){_GAP}(?P<measure>{measure})", re.I),
    ]
    has_measure = re.compile(rf"^{measure}{_GAP}|[\W_]{measure}$", re.I)
    sides: list[dict[str, Block]] = [defaultdict(dict), defaultdict(dict)]
    for j, name in enumerate(names):
        if len(name) < 300 and has_measure.search(name):
            for pattern, blocks in zip(patterns, sides, strict=True):
                if (match := pattern.fullmatch(name)) and not _is_summary(match["sample"]):
                    blocks[match["measure"]][j] = match["sample"]
    return dict(max(sides, key=lambda blocks: sum(map(len, blocks.values()))))


def _pattern(measure: str) -> str:
    return _GAP.join(re.findall(r"[^\W_]+", measure)) or "(?!)"


def _is_summary(name: str) -> bool:
    return words.says(name, words.SUMMARY) or bool(re.fullmatch(f"combined|{_MEASURE}", name, re.I))


def _could_be_genes_in_rows(names: list[str], options: ReadOptions) -> bool:
    """Beside a column of samples or classes, `CD4 count` and `CD4 intensity` are two features."""
    if options.orientation or any(words.says(name, words.GENE_ID) for name in names[:3]):
        return options.orientation != "samples-in-rows"
    kinds = words.SAMPLE_ID, words.CLASS, words.LIKELY_CLASS
    return not any(name == options.label or words.says(name, *kinds) for name in names)


def _parallel(blocks: dict[str, Block], names: list[str]) -> dict[str, Block]:
    """The blocks that go through the same samples, if they make up much of the table."""
    by_samples: dict[frozenset[str], dict[str, Block]] = defaultdict(dict)
    for measure, block in blocks.items():
        by_samples[frozenset(block.values())][measure] = block
    for samples, alike in by_samples.items():
        bare = {j: name for j, name in enumerate(names) if name in samples}
        alike |= {"plain": bare} if len(bare) == len(samples) else {}
    sets = [alike for alike in by_samples.values() if len(alike) > 1]
    best = max(sets, key=lambda alike: sum(map(len, alike.values())), default={})
    has_amounts = any(name == "plain" or _IS_AMOUNT.match(name) for name in best)
    return best if has_amounts and sum(map(len, best.values())) > len(names) / 4 else {}


def _evident(blocks: dict[str, Block]) -> str:
    """The only amount among p-values and bead counts; of several, the label-free quantity."""
    amounts = [name for name in blocks if name == "plain" or _IS_AMOUNT.match(name)]
    preferred = [name for name in amounts if re.fullmatch(r"(max)?lfq.intensity", name, re.I)]
    if len(preferred or amounts) > 1:
        raise InputError(
            f"Each sample has several columns: {listing(blocks, 20)}. Choose with --values."
        )
    return (preferred or amounts)[0]
