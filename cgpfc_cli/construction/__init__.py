"""Formulas, and the genetic programming that finds them."""
