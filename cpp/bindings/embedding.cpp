#include "records.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease::bindings {

UNCREASE_RECORD(Mds, FIELD(coordinates), FIELD(eigenvalues));

template <>
struct Choices<NeighborSearch> {
  static constexpr auto kChoices = names("auto", "exact", "approximate");
};

UNCREASE_RECORD(IsomapOptions, FIELD(n_components), FIELD(n_neighbors), FIELD(n_landmarks),
                FIELD(space), FIELD(memory_budget), FIELD(repair), FIELD(neighbors));

UNCREASE_RECORD(Extension, FIELD(sources), FIELD(row_means), FIELD(axes), FIELD(divisors));

UNCREASE_RECORD(IsomapModel, FIELD(embedding), FIELD(landmarks), FIELD(eigenvalues),
                FIELD(residual_variance), FIELD(n_neighbors), FIELD(space), FIELD(scale),
                FIELD(points), FIELD(graph), FIELD(extension), FIELD(geodesics), FIELD(originals),
                FIELD(n_cut), FIELD(sparse_points), FIELD(neighbor_recall), FIELD(distortion),
                FIELD(has_near_copies));

template <>
struct Choices<Chart::Kind> {
  static constexpr auto kChoices = names("flat", "periodic", "sphere", "torus");
};

UNCREASE_RECORD(Chart, FIELD(kind), FIELD(dim));

UNCREASE_RECORD(Race, FIELD(intrinsic_wins), FIELD(coords), FIELD(pca_evidence),
                FIELD(intrinsic_evidence));

namespace {

// The model's shared matrices are borrowed, so the arrays behind them live as long as this does.
struct HeldProjector {
  explicit HeldProjector(const py::object& model)
      : points(model.attr("points")),
        geodesics(model.attr("geodesics")),
        projector(
            model.attr("_replace")(py::arg("points") = points, py::arg("geodesics") = geodesics)
                .cast<IsomapModel>()) {}

  Contiguous<double> points;
  Contiguous<double> geodesics;
  IsomapProjector projector;
};

template <class Input>
void define_method(py::class_<HeldProjector>& type, const char* name, const char* input,
                   Matrix (IsomapProjector::*method)(Input, const Execution&) const) {
  const auto call = [method](const HeldProjector& held, Input rows, const Execution& execution) {
    return (held.projector.*method)(rows, execution);
  };
  type.def(name, call, py::arg(input), execution_argument(), py::call_guard<WithoutGil>());
}

}  // namespace

void register_embedding(py::module_& module) {
  using py::arg;
  py::class_<HeldProjector> projector(module, "IsomapProjector");
  projector.def(py::init<const py::object&>(), arg("model"));
  define_method(projector, "transform", "X", &IsomapProjector::transform);
  define_method(projector, "transform_graph", "X", &IsomapProjector::transform_graph);
  define_method(projector, "inverse_transform", "Y", &IsomapProjector::inverse_transform);

  define(module, "classical_mds", classical_mds, arg("distances"), arg("d"), execution_argument());
  define(module, "isomap_fit", isomap_fit, arg("X"), arg("options"), execution_argument());
  define(module, "isomap_transform", isomap_transform, arg("model"), arg("X"),
         execution_argument());
  define(module, "isomap_fit_graph", isomap_fit_graph, arg("graph"), arg("options"),
         execution_argument());
  define(module, "embed_graph", embed_graph, arg("graph"), arg("d"),
         arg("n_landmarks") = py::none(), execution_argument());
  define(module, "isomap_transform_graph", isomap_transform_graph, arg("model"), arg("X"),
         execution_argument());
  define(module, "isomap_inverse_transform", isomap_inverse_transform, arg("model"), arg("Y"),
         execution_argument());
  define(module, "isomap_graph", isomap_graph, arg("model"));
  define(module, "isomap_geodesics", isomap_geodesics, arg("model"), arg("memory_budget"),
         execution_argument());
  define(module, "intrinsic_geodesic_embedding", intrinsic_geodesic_embedding, arg("X"), arg("d"),
         execution_argument());
  define(module, "intrinsic_seed", intrinsic_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "pca_seed", pca_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "race_seeds", race_seeds, arg("X"), arg("chart"), execution_argument());
}

}  // namespace uncrease::bindings
