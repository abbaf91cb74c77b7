"""`FormulaClassifier` and the model that it fits."""
