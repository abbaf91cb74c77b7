"""How much a feature says about the class."""
