"""One module for each value of `report.layout`, and the sections that they share."""
