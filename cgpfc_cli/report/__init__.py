"""Statistics, tables, figures and checks of an experiment's results."""
