"""
Follow cells as they choose between two fates
=============================================

The ``scFates`` package comes with 1,330 cells from the nervous system of a mouse embryo's gut
(Morarach and others, 2021). Precursors become neurons there, which then divide into two kinds.
"""

from importlib.metadata import distribution

import anndata
from matplotlib import pyplot

import uncrease

path = distribution("scFates").locate_file("scFates/datasets/test.h5ad")
adata = anndata.read_h5ad(path)
# The precursors are the cells that still divide. The root is the one that lies farthest out.
uncrease.anndata.pseudotime(adata, root=("phase", "G2M"), use_rep="X_pca")
root = adata.uns["pseudotime"]["params"]["root"]
uncrease.plot.shape(uncrease.find_shape(adata.obsm["X_pca"], root=root))
pyplot.show()

# %%
# The gene Etv1 marks one of the two kinds of neuron, and rises along one branch alone. The
# few most mature cells of that kind make two short branches of their own.
cells = adata.obs.assign(Etv1=adata[:, "Etv1"].to_df()["Etv1"], dividing=adata.obs["phase"] != "G1")
branches = cells.groupby("pseudotime_branch", observed=True)
print(branches[["pseudotime", "Etv1", "dividing"]].mean().round(2).assign(cells=branches.size()))

figure, ax = pyplot.subplots(figsize=(7, 3.5), layout="constrained")
for name, own in branches:
    ax.scatter(own["pseudotime"], own["Etv1"], s=6, label=f"branch {name}")
ax.set(xlabel="pseudotime", ylabel="expression of Etv1")
ax.legend(frameon=False, markerscale=2)
pyplot.show()
