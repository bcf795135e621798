"""What the tools of uncrease.anndata share: reading and writing an AnnData, and matching cells."""
