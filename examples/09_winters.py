"""
Find the typical winters of the Pacific
=======================================

Each row is a whole field: the anomaly of the sea's surface temperature in one of 50 winters, from
the ``eofs`` package. A small map sorts the winters into patterns, as climatologists do with weather
charts. A ``DataArray`` is passed like any array, once its grid is stacked into columns.
"""

import numpy as np
import xarray
from eofs.examples import example_data_path
from matplotlib import pyplot

from uncrease import KohonenSOM

field = xarray.load_dataset(example_data_path("sst_ndjfm_anom.nc"))["sst"]
rows = field.stack(place=("latitude", "longitude")).dropna("place")  # the land has no values
# Grid cells shrink towards the pole, so their columns count for less.
scale = 1 / np.sqrt(np.cos(np.radians(rows["latitude"])))
som = KohonenSOM(2, 3, scale=scale).fit(rows)

patterns = xarray.DataArray(som.prototypes_, dims=("unit", "place"), coords={"place": rows.place})
patterns = patterns.unstack("place").reindex_like(field.isel(time=0, drop=True))
figure, axes = pyplot.subplots(2, 3, figsize=(10, 4), layout="compressed")
for unit, ax in enumerate(axes.flat):
    image = patterns[unit].plot(ax=ax, cmap="RdBu_r", vmin=-1.5, vmax=1.5, add_colorbar=False)
    title = f"unit {unit}: {np.sum(som.labels_ == unit)} winters"
    ax.set(title=title, xlabel="", ylabel="", xticks=[], yticks=[], facecolor="grey", aspect=1)
figure.colorbar(image, ax=axes, label="anomaly in °C", shrink=0.8)
pyplot.show()

# %%
# A warm band along the equator is El Niño, and a cold one La Niña. These are each unit's winters.
for unit in range(6):
    print(f"unit {unit}:", *rows["time"].dt.year.values[som.labels_ == unit])
