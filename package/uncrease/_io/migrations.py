"""Migrate saved models from each format version to the next. See docs/files.md for the formats."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

import uncrease_ref as ref

Header = dict[str, Any]
Arrays = dict[str, NDArray[Any]]


def from_version_1(header: Header, arrays: Arrays) -> None:
    model, parameters, state = header["model"], header["parameters"], header["state"]

    def stored(name: str, array: NDArray[Any]) -> dict[str, str]:
        arrays[f"migrated.{name}"] = array
        return {"array": f"migrated.{name}"}

    for name, value in parameters.items():
        if isinstance(value, dict) and "manifold" in value:
            fields = dict(zip(("kind", "n", "k"), value["manifold"], strict=True))
            parameters[name] = {"record": "Space", "fields": fields}
    # In version 1, all classes had equally many prototypes, and probabilities used the sharpness of
    # the loss.
    if model.startswith("RiemannianS"):
        count, labels = len(arrays[state["prototypes_"]["array"]]), state["classes_"]
        classes = len(labels["objects"] if "objects" in labels else arrays[labels["array"]])
        state["_prototype_labels_"] = stored("labels", np.arange(count) * classes // count)
        state["_sharpness_"] = parameters["beta"] / 2
    else:
        state["scale_"] = stored("scale", np.ones(state["n_features_in_"]))
    if "_masses_" in state:  # version 1 did not support missing values
        state["_observed_"] = stored("observed", np.zeros((0, 0)))
    if model in ("NeuralGas", "RiemannianNeuralGas"):
        parameters["relocate"] = False
    if model == "GrowingNeuralGas":
        names = "_ages_", "_errors_", "_idle_steps_", "_steps_", "_rows_seen_", "_scale_"
        state.update(zip(names, state.pop("_growth_")["tuple"], strict=True))
    if model == "LandmarkIsomap":  # nothing was cut, and each row was a node of the graph
        parameters.update(repair=False, neighbors="exact")
        fields = state["_model_"]["fields"]
        rows = np.arange(len(arrays[fields["embedding"]["array"]]), dtype=np.int64)
        fields.update(originals=stored("originals", rows), n_cut=0)


def from_version_2(header: Header, arrays: Arrays) -> None:
    if header["model"] == "LandmarkIsomap":  # near-duplicates were placed without a bound
        header["state"]["_model_"]["fields"].update(distortion=-1.0, has_near_copies=False)
    if header["model"] == "TableMap":
        state = header["state"]
        add_encoder(header["parameters"], state)
        # Without a residual model, outliers and missing values go by the best-matching unit alone.
        state.update(residuals_=None, cluster_names_=None)


def add_encoder(parameters: Header, state: Header) -> None:
    """Build the encoder of a version 2 TableMap.

    That version clipped numbers, one-hot encoded categories, and left the scaling to the map.
    """

    def column(name: str, _: float, levels: Header, low: float, high: float) -> Header:
        if levels["tuple"]:
            return {"name": name, "levels": levels, "height": 1.0}
        bounds = max(low, -1e308), min(high, 1e308)
        scaling = {"tuple": [0.0, 1.0, 0.0, *bounds, 0.0]}
        return {"name": name, "scaling": scaling, "notation": {"tuple": []}}

    learnt = [{"mapping": column(*own["tuple"])} for own in state.pop("_learnt_")["tuple"]]
    kinds = state["columns_"]["mapping"]
    fitted = {
        "n_features_in_": state["n_features_in_"],
        "columns_": {
            "mapping": {n: "ignored" if kind == "label" else kind for n, kind in kinds.items()}
        },
        "notes_": {"tuple": []},
        "learnt_": {"tuple": learnt},
        "_na_values_": {"tuple": []},
        "_library_": "pandas",
    }
    own = {name: parameters[name] for name in ("columns", "ignore")}
    state["encoder_"] = {"tuple": [{"mapping": own}, {"mapping": fitted}]}
    state["som_"]["tuple"][1]["mapping"].pop("feature_names_in_")


def from_version_3(header: Header, arrays: Arrays) -> None:
    state = header["state"]
    if header["model"] in ("LandmarkIsomap", "NeighborEmbedding"):
        fields = state["_model_"]["fields"]
        fields = fields["start"]["fields"] if "start" in fields else fields
        sparse = fields.pop("sparse_points", None)  # sparse rows had a field of their own
        if sparse and sparse["fields"]["cols"]:
            fields["points"] = sparse
    if header["model"] in ("TableEncoder", "TableMap"):  # any of the notes may quote a cell
        encoder = state["encoder_"]["tuple"][1]["mapping"] if "encoder_" in state else state
        encoder["_notes_without_cells_"] = {"tuple": []}
    if header["model"] == "TableMap":  # each row was in the cluster of its unit
        clusters = arrays[state["unit_clusters_"]["array"]]
        count = int(clusters.max()) + 1
        ref.check_range("the number of clusters", count, 1, len(clusters))
        cut = {"tuple": [count, state["unit_clusters_"], None]}
        arrays["migrated.merged"] = np.arange(count)
        state.pop("_groups_", None)
        state["_segments_"] = {"tuple": [{"tuple": [cut]}, count, "file"]}
        state.update(_merged_={"array": "migrated.merged"}, _baseline_=None)


# Entry i upgrades version i + 1 to version i + 2, in place.
MIGRATIONS: tuple[Callable[[Header, Arrays], None], ...] = (
    from_version_1,
    from_version_2,
    from_version_3,
)
VERSION = len(MIGRATIONS) + 1
