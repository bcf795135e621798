"""
Reduce a photograph to 16 colours
=================================

Neural Gas picks a palette. Each distinct colour is one row, and its number of pixels is its sample
weight. The photograph comes with scikit-learn (by danielbuechele on Flickr, CC BY 2.0).
"""

import numpy as np
from matplotlib import pyplot
from sklearn.datasets import load_sample_image

from uncrease import NeuralGas

photograph = load_sample_image("china.jpg") / 255
colours, of_pixel, counts = np.unique(
    photograph.reshape(-1, 3), axis=0, return_inverse=True, return_counts=True
)
gas = NeuralGas(16).fit(colours, sample_weight=counts)
reduced = gas.prototypes_[gas.labels_[of_pixel]].reshape(photograph.shape)

figure, (left, right) = pyplot.subplots(1, 2, figsize=(9, 3.6), layout="constrained")
for ax, image, count in ((left, photograph, len(colours)), (right, reduced, 16)):
    ax.imshow(image)
    ax.set(title=f"{count:,} colours", xticks=[], yticks=[])
palette = right.inset_axes((0, -0.1, 1, 0.08), xticks=[], yticks=[])
palette.imshow(gas.prototypes_[None, gas.prototypes_.sum(1).argsort()], aspect="auto")
pyplot.show()
