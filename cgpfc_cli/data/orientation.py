"""Whether the rows of a table are samples or genes."""

from collections.abc import Iterator, Sequence

from cgpfc_cli.data import vocabulary as words
from cgpfc_cli.data.fields import holds_classes, known_matches
from cgpfc_cli.data.names import find_name, listing
from cgpfc_cli.data.options import Orientation, ReadOptions
from cgpfc_cli.data.sheets import Sheet, coverage
from cgpfc_cli.data.table import HEADER, Axis, RawTable
from cgpfc_cli.errors import InputError

# The clues for one reading must outweigh those for the other by this factor.
MARGIN = 1.5
# A side this long, and this many times the other, is taken for the genes.
MANY_GENES, LOPSIDED = 500, 4


def find_orientation(
    table: RawTable, options: ReadOptions, sheets: Sequence[Sheet], known: Sequence[str]
) -> Orientation:
    """What the user or the format says; else what the names prove; else what the clues suggest."""
    if stated := table.evident_orientation or options.orientation or table.orientation:
        return stated
    readings: dict[Orientation, tuple[Axis, Axis]] = {
        "samples-in-rows": (table.rows, table.columns),
        "genes-in-rows": (table.columns, table.rows),
    }
    proof = {way: _proof(*axes, options, sheets, known) for way, axes in readings.items()}
    if len(set(proof.values())) > 1:
        return max(proof, key=proof.__getitem__)

    clues = {way: sorted(_clues(*axes), reverse=True) for way, axes in readings.items()}
    weights = {way: sum(weight for weight, _ in found) for way, found in clues.items()}
    loser, winner = sorted(weights, key=weights.__getitem__)
    if weights[winner] and weights[winner] >= MARGIN * weights[loser]:
        reason = clues[winner][0][1]
    elif table.usual_orientation:
        winner, reason = table.usual_orientation, f"that is usual in {table.format} files"
    else:
        raise InputError(_doubt(table, options, known, clues))
    table.notes.append(f"Read as {winner}, because {reason}. --orientation overrides that.")
    return winner


def _proof(
    samples: Axis, genes: Axis, options: ReadOptions, sheets: Sequence[Sheet], known: Sequence[str]
) -> tuple[int, float, bool]:
    are_numbered = genes.names is None and genes.size == len(known)
    return (
        max(known_matches(genes, known).values(), default=int(are_numbered)),
        max((coverage(samples, sheet, options.label) for sheet in sheets), default=0),
        any(find_name(name, samples.fields) for name in (options.label, options.groups) if name),
    )


def _clues(samples: Axis, genes: Axis) -> Iterator[tuple[int, str]]:
    """The reasons to think that these are the samples and those the genes, with their weights."""
    if genes.names and words.mostly(words.GENE_NAME, genes.names):
        yield 4, f"names such as {genes.names[0]!r} look like genes"
    if samples.names and words.mostly(words.SAMPLE_NAME, samples.names):
        yield 4, f"names such as {samples.names[0]!r} look like samples"
    classes = [name for name, values in samples.fields.items() if holds_classes(values)]
    if named := [name for name in classes if words.says(name, words.CLASS, words.LIKELY_CLASS)]:
        yield 3, f"{named[0]!r} holds classes"
    elif others := [name for name in classes if not words.says(name, words.GENE_ANNOTATION)]:
        # Genes are seldom described by a row of text, and often by a column.
        yield 1 + (samples.key == HEADER), f"{others[0]!r} seems to hold classes"
    if named := [n for n in genes.fields if words.says(n, words.GENE_ID, words.GENE_ANNOTATION)]:
        yield 2, f"{named[0]!r} describes genes"
    if named := [n for n in samples.fields if words.says(n, words.SAMPLE_ID, words.COVARIATE)]:
        yield 1, f"{named[0]!r} describes samples"
    if genes.size >= max(MANY_GENES, LOPSIDED * samples.size):
        yield 2, f"{genes.size:,} genes of {samples.size:,} samples are likelier than the reverse"


def _doubt(
    table: RawTable,
    options: ReadOptions,
    known: Sequence[str],
    clues: dict[Orientation, list[tuple[int, str]]],
) -> str:
    cause = ", but ".join(found[0][1] for found in clues.values() if found)
    if known:
        cause = f"the model's features ({listing(known, 3)}) do not single out either"
    elif not cause and options.labels:
        cause = f"the ids in {options.labels} do not single out either"
    elif not cause and options.label:
        cause = f"--label {options.label!r} does not single out a row or a column"
    sides = [
        f"{axis.size:,} {side}" + (f" ({listing(axis.names, 3)})" if axis.names else "")
        for side, axis in (("rows", table.rows), ("columns", table.columns))
    ]
    return (
        f"The samples could be the {sides[0]} or the {sides[1]}: "
        f"{cause or 'neither their names nor any classes show which'}. "
        "Give --orientation samples-in-rows or --orientation genes-in-rows."
    )
