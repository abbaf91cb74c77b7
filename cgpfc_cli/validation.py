"""What a selector of your own can build on, to have its settings and input checked."""

from cgpfc_cli.methods.base import Selector
from cgpfc_cli.parameters import Count

__all__ = ["Count", "Selector"]
