#include "records.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease::bindings {

template <>
struct Record<Mds> {
  static constexpr const char* kName = "Mds";
  static constexpr std::tuple kFields{&Mds::coordinates, &Mds::eigenvalues};
};

template <>
struct Record<IsomapOptions> {
  using T = IsomapOptions;
  static constexpr const char* kName = "IsomapOptions";
  static constexpr std::tuple kFields{&T::n_components, &T::n_neighbors,   &T::n_landmarks,
                                      &T::space,        &T::memory_budget, &T::repair};
};

template <>
struct Record<Extension> {
  using T = Extension;
  static constexpr const char* kName = "Extension";
  static constexpr std::tuple kFields{&T::sources, &T::row_means, &T::axes, &T::divisors};
};

template <>
struct Record<IsomapModel> {
  using T = IsomapModel;
  static constexpr const char* kName = "IsomapModel";
  static constexpr std::tuple kFields{
      &T::embedding,   &T::landmarks, &T::eigenvalues, &T::residual_variance,
      &T::n_neighbors, &T::space,     &T::scale,       &T::points,
      &T::graph,       &T::extension, &T::geodesics,   &T::originals,
      &T::n_cut};
};

template <>
struct Choices<Chart::Kind> {
  static constexpr auto kChoices = names("flat", "periodic", "sphere", "torus");
};

template <>
struct Record<Chart> {
  using T = Chart;
  static constexpr const char* kName = "Chart";
  static constexpr std::tuple kFields{&T::kind, &T::dim};
};

template <>
struct Record<Race> {
  using T = Race;
  static constexpr const char* kName = "Race";
  static constexpr std::tuple kFields{&T::intrinsic_wins, &T::coords, &T::pca_evidence,
                                      &T::intrinsic_evidence};
};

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
