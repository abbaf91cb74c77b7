"""A data set, cut to the genes that another one has too."""

from dataclasses import replace

from cgpfc_cli.data.dataset import Dataset
from cgpfc_cli.data.names import listing, match_names
from cgpfc_cli.errors import InputError


def on_genes_of(data: Dataset, other: Dataset) -> Dataset:
    """Names match as they do at prediction, so a gene that is only spelt differently stays."""
    genes = data.X.columns.tolist()
    shared = sorted(match_names(genes, other.X.columns.tolist()))
    if not shared:
        raise InputError(
            f"{data.name} ({listing(genes, 2)}) and {other.name} ({listing(other.X.columns, 2)}) "
            "have no gene in common. If they name probes, give their genes with --gene-map."
        )
    note = f"{len(shared):,} of the {len(genes):,} genes are in {other.name} too, and were kept."
    described = None if data.descriptions is None else data.descriptions.iloc[shared]
    return replace(
        data, X=data.X.iloc[:, shared], descriptions=described, notes=(*data.notes, note)
    )
