"""Neural Gas, grids, SOMs, Growing Neural Gas and classifiers."""
