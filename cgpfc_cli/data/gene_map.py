"""A user's table of probes and their genes, applied to a data set."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.names import listing, match_names
from cgpfc_cli.data.readers.formats import read_sheets
from cgpfc_cli.errors import InputError

_NO_SINGLE_GENE = re.compile(r"-*|NA|N/A|.*(///|[;,|]).*")


def read_gene_map(path: Path) -> dict[str, str]:
    """Each probe's gene, which is empty if the table gives it none or several.

    The first column has the probes. The genes are in the second of two, or under `symbol`.
    """
    fields = read_sheets(path)[0].rows.fields
    first, *others = fields
    choices = others if len(others) == 1 else [n for n in others if "symbol" in n.lower()]
    if len(choices) != 1:
        raise InputError(
            "A gene map needs two columns, probes and then genes, or one column of genes with "
            f"'symbol' in its name. This has {listing(fields)}."
        )
    genes: dict[str, str] = {}
    # The table may have no header. A probe's name holds a digit, and a column's title none.
    top = [(first, choices[0])] if re.search(r"\d", first) and first != "column 1" else []
    for probe, gene in [*top, *zip(fields[first], fields[choices[0]], strict=True)]:
        is_single = not _NO_SINGLE_GENE.fullmatch(gene) and genes.get(probe, gene) == gene
        genes[probe] = gene if is_single else ""
    return genes


def map_genes(data: Dataset, genes: dict[str, str], known: Sequence[str] = ()) -> Dataset:
    """`data` with genes for probes, spelt as in `known`. Names that `genes` lacks stay.

    A gene takes each sample's highest probe, or for counts the sum. So no sample depends on
    another, and raw and logged values choose alike.
    """
    probes, names = list(genes), data.X.columns.tolist()
    found = match_names(names, probes)
    if not found:
        if not set(names) & set(genes.values()):
            raise InputError(
                f"The gene map has none of these features: it starts with {listing(probes, 3)}, "
                f"and they with {listing(names, 3)}. Its first column must hold the probes."
            )
        return data
    for at, position in found.items():
        names[at] = genes[probes[position]]
    codes, distinct = pd.factorize(np.array([name or None for name in names], dtype=object))
    if not len(distinct):
        raise InputError("The gene map gives none of these features a single gene.")
    order = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    starts = np.searchsorted(codes[order], np.arange(len(distinct)))
    merged = (np.add if data.is_counts else np.fmax).reduceat(
        data.X.to_numpy()[:, order], starts, axis=1
    )
    spelling = {j: known[i] for i, j in match_names(known, distinct.tolist()).items()}
    columns = [spelling.get(j, name) for j, name in enumerate(distinct)]
    note = (
        f"The gene map turned {len(names):,} features into {len(columns):,}: "
        f"{names.count(''):,} with no single gene were left out, {len(names) - len(found):,} that "
        f"it lacks kept their names, and a gene with several has their "
        f"{'sum' if data.is_counts else 'highest value'} in each sample."
    )
    X = pd.DataFrame(merged, data.X.index, columns, copy=False)
    return replace(data, X=X, descriptions=None, notes=(*data.notes, note))
