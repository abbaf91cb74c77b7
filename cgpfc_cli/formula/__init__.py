"""The language of formulas: the tree, its syntax, simplifying and exports."""
