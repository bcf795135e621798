"""
Find the ways in which a digit varies
=====================================

Isomap gives each handwritten 2 two coordinates, in place of its 64 pixels. The digits are those of
scikit-learn (Alpaydin and Kaynak, 1998).
"""

import numpy as np
from matplotlib import pyplot
from matplotlib.offsetbox import AnnotationBbox, OffsetImage
from sklearn.datasets import load_digits

from uncrease import LandmarkIsomap, farthest_point_landmarks, plot

X, y = load_digits(return_X_y=True)
twos = X[y == 2]
isomap = LandmarkIsomap(2).fit(twos)

ax = plot.embedding(isomap, landmarks=False)
for row in farthest_point_landmarks(isomap.embedding_, 36):
    picture = OffsetImage(twos[row].reshape(8, 8), zoom=2.4, cmap="gray_r")
    ax.add_artist(AnnotationBbox(picture, isomap.embedding_[row], pad=0.1))
ax.margins(0.07)

# %%
# ``inverse_transform`` reconstructs the digit at any coordinates, here at steps along each axis.
figure, axes = pyplot.subplots(2, 7, figsize=(7, 2.3), layout="constrained")
for axis, panels in enumerate(axes):
    walk = np.zeros((len(panels), 2))
    walk[:, axis] = np.linspace(*np.quantile(isomap.embedding_[:, axis], [0.03, 0.97]), len(panels))
    for panel, digit in zip(panels, isomap.inverse_transform(walk), strict=True):
        panel.imshow(digit.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16)
        panel.set(xticks=[], yticks=[])
    panels[0].set_ylabel(f"axis {axis}")
pyplot.show()
