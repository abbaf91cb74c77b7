"""How much a feature says about the class, and which features repeat each other."""
