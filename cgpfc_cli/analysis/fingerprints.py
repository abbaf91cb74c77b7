"""Moved to `data`."""

from cgpfc_cli.data.fingerprints import Fingerprints

__all__ = ["Fingerprints"]
