"""
Label a photograph by local covariances
=======================================

Each patch is described by the covariance matrix of its colours and edge strengths. Such matrices
form a curved space, the SPD manifold, on which a classifier is trained from five labelled boxes.
The photograph comes with scikit-learn (by danielbuechele on Flickr, CC BY 2.0); the boxes are
model-labelled.
"""

import numpy as np
from matplotlib import pyplot
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch, Rectangle
from sklearn.datasets import load_sample_image

from uncrease import RiemannianSMNG
from uncrease.manifolds import SPD

SIDE = 10
photograph = load_sample_image("china.jpg")[:420] / 255
edges = np.abs(np.gradient(photograph.mean(2)))
features = np.dstack([photograph, *edges])
patches = features.reshape(42, SIDE, 64, SIDE, 5).swapaxes(1, 2).reshape(42, 64, SIDE**2, 5)
# Uncentred moments keep the mean colour. The small diagonal keeps a blank patch nonsingular.
covariances = patches.swapaxes(2, 3) @ patches / SIDE**2 + 1e-5 * np.eye(5)

# Each box has a class, and then its top, left, height and width, measured in patches.
boxes = [
    ("sky", 2, 36, 10, 24),
    ("building", 13, 11, 16, 13),
    ("water", 25, 42, 4, 14),
    ("trees", 34, 36, 7, 26),
    ("trees", 30, 0, 10, 5),
]
inside = [
    covariances[top : top + h, left : left + w].reshape(-1, 5, 5) for _, top, left, h, w in boxes
]
labels = np.repeat([box[0] for box in boxes], [len(part) for part in inside])
model = RiemannianSMNG(SPD(5), n_prototypes_per_class=3).fit(np.concatenate(inside), labels)
found = model.predict_proba(covariances.reshape(-1, 5, 5)).argmax(1).reshape(42, 64)

colours = {"building": "firebrick", "sky": "gold", "trees": "limegreen", "water": "royalblue"}
figure, (given, result) = pyplot.subplots(1, 2, figsize=(9, 3.7), layout="constrained")
given.imshow(photograph, extent=(0, 64, 42, 0))
for name, top, left, height, width in boxes:
    given.add_patch(Rectangle((left, top), width, height, fill=False, color=colours[name], lw=2))
result.imshow(found, cmap=ListedColormap([colours[name] for name in model.classes_]))
given.set(title="trained on the boxes", xticks=[], yticks=[])
result.set(title="every patch", xticks=[], yticks=[])
key = [Patch(color=colour, label=name) for name, colour in colours.items()]
figure.legend(handles=key, loc="outside lower center", ncols=4, frameon=False)
pyplot.show()
