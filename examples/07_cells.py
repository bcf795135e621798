"""
From an AnnData to named clusters of cells
==========================================

scanpy comes with 700 blood cells, whose RNA was measured and reduced to 50 principal components
(Zheng and others, 2017; 10x Genomics). uncrease adds a picture and clusters to that AnnData, where
scanpy's own tools find them.
"""

import scanpy
from matplotlib import pyplot

import uncrease

adata = scanpy.datasets.pbmc68k_reduced()
uncrease.anndata.embed(adata)
uncrease.anndata.cluster(adata, 6)

# %%
# Each cluster is named after the cell type whose marker gene it expresses most strongly.
markers = {
    "T and NK cells": "CD3D",
    "B cells": "CD79A",
    "plasma cells": "MZB1",
    "monocytes": "FCGR3A",
    "myeloid dendritic cells": "FCER1A",
    "plasmacytoid dendritic cells": "IRF8",
}
genes = adata[:, list(markers.values())].to_df().set_axis(list(markers), axis=1)
strongest = genes.groupby(adata.obs["uncrease"], observed=True).mean().idxmax(axis=1)
adata.rename_categories("uncrease", [f"{number}: {name}" for number, name in strongest.items()])

figure, ax = pyplot.subplots(figsize=(8, 4.5), layout="constrained")
scanpy.pl.embedding(adata, "neighbors", color="uncrease", title="", size=40, ax=ax, show=False)
pyplot.show()

# %%
# The data set has labels of its own, which were not used. This is each cluster's commonest one.
for name, labels in adata.obs.groupby("uncrease", observed=True)["bulk_labels"]:
    shares = labels.value_counts(normalize=True)
    print(f"{name:32} {len(labels):4} cells, {shares.iloc[0]:.0%} {shares.index[0]}")
