"""A formula drawn as a tree, with the names of its genes."""

from typing import NamedTuple

from matplotlib.figure import Figure as Canvas

from cgpfc_cli.formula.tree import Call, Constant, Feature, Formula
from cgpfc_cli.report.figures import COLOURS, INK, Drawing, short

_CHARACTER, _GAP, _LEVEL = 0.078, 0.28, 0.52  # inches
_SYMBOLS = {"-": "\N{MINUS SIGN}", "*": "\N{MULTIPLICATION SIGN}", "/": "÷"}
_BOXES = {  # fill, edge and text
    Call: (INK, INK, "white"),
    Feature: ("#e4effa", COLOURS[0], INK),
    Constant: ("#fdf1df", COLOURS[1], INK),
}


class _Placed(NamedTuple):
    node: Formula
    x: float
    depth: int
    children: list[float]  # their x


def formula_tree(formula: Formula) -> Drawing:
    """It grows with the number of leaves. Past some 30 nodes the text reads better."""
    placed: list[_Placed] = []
    width = _place(formula, 0.0, 0, placed)

    def draw(canvas: Canvas) -> None:
        canvas.set_layout_engine("none")
        axes = canvas.add_axes((0, 0, 1, 1))
        axes.set(xlim=(-0.1, width + 0.1), ylim=(formula.depth + 0.5, -0.5))
        axes.set_axis_off()
        for node, x, depth, children in placed:
            for child in children:
                axes.plot([x, child], [depth, depth + 1], color="#9aa1ad", lw=1.1)
            fill, edge, ink = _BOXES[type(node)]
            box = {"boxstyle": "round,pad=0.45", "facecolor": fill, "edgecolor": edge, "lw": 0.8}
            axes.text(x, depth, _label(node), ha="center", va="center", color=ink, bbox=box)

    return Drawing(draw, width + 0.2, (formula.depth + 1) * _LEVEL)


def _place(node: Formula, left: float, depth: int, placed: list[_Placed]) -> float:
    """Leaves go side by side from `left`, and a parent above its children. Returns the right."""
    children, right = [], left
    for argument in node.arguments if isinstance(node, Call) else ():
        right = _place(argument, right, depth + 1, placed)
        children.append(placed[-1].x)
    if not children:
        right += len(_label(node)) * _CHARACTER + _GAP
    x = (children[0] + children[-1]) / 2 if children else (left + right) / 2
    placed.append(_Placed(node, x, depth, children))
    return right


def _label(node: Formula) -> str:
    if isinstance(node, Call):
        symbol = node.definition.symbol
        return _SYMBOLS.get(symbol, symbol) or node.operator
    return f"{node.value:.3g}" if isinstance(node, Constant) else short(node.features[0])
