"""The part of an analysis's report that shows the model."""

from collections.abc import Iterator

from cgpfc_cli.analysis.findings import Findings
from cgpfc_cli.report.document import (
    Block,
    Code,
    Figure,
    Paragraph,
    counted,
)
from cgpfc_cli.report.tree import formula_tree


def model_blocks(findings: Findings) -> Iterator[Block]:
    model = findings.model
    yield Paragraph(
        f"Fitted on all samples: {counted(len(model.formulas), 'formula')} over "
        f"{counted(len(model.features), 'gene')}. The scores above are those of the same procedure "
        "on part of them. Probabilities take the classes to be equally common. To apply it: "
        "cgpfc predict model.json NEW_FILE."
    )
    yield Code(model.to_text())
    if model.formulas:
        yield Figure("formula", "The first formula, as a tree.", formula_tree(model.formulas[0]))
