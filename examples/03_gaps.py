"""
Fill in missing pixels
======================

A third of the pixels of scikit-learn's digits (Alpaydin and Kaynak, 1998) are removed. A map is
trained on the rest, without seeing one complete image, and then imputes the missing values.
"""

import numpy as np
from matplotlib import pyplot
from sklearn.datasets import load_digits

from uncrease import KohonenSOM

whole = load_digits().data
lost = np.random.default_rng(0).random(whole.shape) < 1 / 3
damaged = np.where(lost, np.nan, whole)
filled = KohonenSOM(missing="ignore").fit(damaged).impute(damaged)

shades = pyplot.get_cmap("gray_r").with_extremes(bad="lightcoral")
rows = {"missing in red": damaged, "filled": filled, "true": whole}
figure, axes = pyplot.subplots(3, 10, figsize=(9, 3), layout="constrained")
for panels, (title, images) in zip(axes, rows.items(), strict=True):
    for panel, image in zip(panels, images[20:], strict=False):
        panel.imshow(image.reshape(8, 8), cmap=shades, vmin=0, vmax=16)
        panel.set(xticks=[], yticks=[])
    panels[0].set_ylabel(title)
pyplot.show()

# %%
# The root-mean-square error of the imputed pixels, on their scale from 0 to 16:
for name, guess in {"the map": filled, "column means": np.nanmean(damaged, 0)}.items():
    print(f"{name}: {np.sqrt(np.mean((guess - whole)[lost] ** 2)):.2f}")
