"""
Lay out documents by their words
================================

The documents are the docstrings of functions in six SciPy modules. Their TF-IDF vectors are sparse,
and are compared by cosine distance. The map is not told which module a function is from.
"""

import inspect

from matplotlib import pyplot
from scipy import linalg, ndimage, optimize, signal, special, stats
from sklearn.feature_extraction.text import TfidfVectorizer

from uncrease import KohonenSOM, plot

texts, parts = [], []
for module in (linalg, ndimage, optimize, signal, special, stats):
    for name in module.__all__:
        function = getattr(module, name)
        if inspect.isfunction(function) and function.__doc__:
            texts.append(function.__doc__.split("Examples\n")[0])
            parts.append(module.__name__.removeprefix("scipy."))

words = TfidfVectorizer(stop_words="english", token_pattern="[a-z]{4,}", min_df=4, max_df=0.2)
X = words.fit_transform(texts)
som = KohonenSOM(8, 12, lattice="hexagonal", metric="cosine").fit(X)
plot.hits(som, X, color=parts, ax=pyplot.subplots(figsize=(8, 4.5), layout="compressed")[1])
pyplot.show()

# %%
# A prototype is a vector of word weights too. These are the top words of the units with most hits.
print(f"{X.shape[0]} documents, {X.shape[1]} words")
for unit in som.hit_counts(X).ravel().argsort()[::-1][:6]:
    row, column = divmod(unit, 12)
    heaviest = words.get_feature_names_out()[som.prototypes_[unit].argsort()[::-1][:5]]
    print(f"row {row}, column {column:2}: {', '.join(heaviest)}")
