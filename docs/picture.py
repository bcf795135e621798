"""Draw the README's picture: one swiss roll under a PCA-started map and under the default."""

from pathlib import Path

from matplotlib.figure import Figure
from sklearn.datasets import make_swiss_roll

from uncrease import KohonenSOM, plot

X, _ = make_swiss_roll(5000, noise=0.1, random_state=0)
figure = Figure(figsize=(9, 4.2), layout="constrained")
maps = {'KohonenSOM(init="pca")': KohonenSOM(init="pca"), "KohonenSOM()": KohonenSOM()}
for position, (title, som) in enumerate(maps.items(), 1):
    ax = figure.add_subplot(1, 2, position, projection="3d")
    plot.prototype_graph(som.fit(X), X, ax=ax)
    ax.view_init(elev=9, azim=-80)
    ax.set_box_aspect((1, 1, 1), zoom=1.45)
    ax.set_title(title, family="monospace")
    ax.set_axis_off()
figure.savefig(Path(__file__).with_name("roll.png"), dpi=110)
