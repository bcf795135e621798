"""What main.cpp does, in Python. Both print the same digits."""

import numpy as np

from uncrease import KohonenSOM, LandmarkIsomap

along, across = np.divmod(np.arange(1200) - 600, 12)
X = np.column_stack([along / 3, along * along / 50, across])

for title, matrix in (
    ("embedding", LandmarkIsomap().fit_transform(X)[::150]),
    ("prototypes", KohonenSOM(4, 24).fit(X).prototypes_[::12]),
):
    print(title)
    for row in matrix:
        print("".join(f" {value:.17g}" for value in row))
