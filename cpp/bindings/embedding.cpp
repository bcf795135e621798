#include "records.hpp"
#include "uncrease/isomap.hpp"
#include "uncrease/neighbor_embedding.hpp"
#include "uncrease/seeds.hpp"

namespace uncrease::bindings {

UNCREASE_RECORD(Mds, FIELD(coordinates), FIELD(eigenvalues));

UNCREASE_RECORD(LeftOut, FIELD(rows), FIELD(lengths));

UNCREASE_RECORD(IsomapOptions, FIELD(n_components), FIELD(n_neighbors), FIELD(n_landmarks),
                FIELD(space), FIELD(memory_budget), FIELD(repair), FIELD(neighbors));

UNCREASE_RECORD(Extension, FIELD(sources), FIELD(row_means), FIELD(axes), FIELD(divisors));

UNCREASE_RECORD(IsomapModel, FIELD(embedding), FIELD(landmarks), FIELD(eigenvalues),
                FIELD(residual_variance), FIELD(n_neighbors), FIELD(space), FIELD(scale),
                FIELD(points), FIELD(graph), FIELD(extension), FIELD(geodesics), FIELD(originals),
                FIELD(n_cut), FIELD(neighbor_recall), FIELD(distortion), FIELD(has_near_copies),
                FIELD(left_out));

UNCREASE_RECORD(NeighborOptions, FIELD(n_components), FIELD(n_neighbors), FIELD(repulsion),
                FIELD(init), FIELD(max_iter), FIELD(space), FIELD(neighbors), FIELD(random_seed),
                FIELD(callback));

UNCREASE_RECORD(NeighborModel, FIELD(embedding), FIELD(positions), FIELD(start), FIELD(n_neighbors),
                FIELD(n_iter), FIELD(distortion));

template <>
struct Choices<Chart::Kind> {
  static constexpr auto kChoices = names("flat", "periodic", "sphere", "torus");
};

UNCREASE_RECORD(Chart, FIELD(kind), FIELD(dim));

UNCREASE_RECORD(Race, FIELD(intrinsic_wins), FIELD(coords), FIELD(pca_evidence),
                FIELD(intrinsic_evidence));

namespace {

// An Isomap model whose geodesics are contiguous, so that the core can borrow them.
py::object borrowable(const py::object& model) {
  return model.attr("_replace")(py::arg("geodesics") = Contiguous<double>(model.attr("geodesics")));
}

// Keeps the Python model alive for as long as the projector borrows its arrays.
template <class Projector>
struct Held {
  py::object model;
  Projector projector;
};

template <class Projector, class Result, class Input>
void define_method(py::class_<Held<Projector>>& type, const char* name, const char* input,
                   Result (Projector::*method)(Input, const Execution&) const) {
  const auto call = [method](const Held<Projector>& held, Input rows, const Execution& execution) {
    return (held.projector.*method)(rows, execution);
  };
  type.def(name, call, py::arg(input), execution_argument(), py::call_guard<WithoutGil>());
}

template <class Projector, class Model, class Prepare>
py::class_<Held<Projector>> define_projector(py::module_& module, const char* name,
                                             Prepare prepare) {
  py::class_<Held<Projector>> type(module, name);
  const auto construct = [prepare](const py::object& given) {
    const py::object model = prepare(given);
    return Held<Projector>{model, Projector(model.cast<Model>())};
  };
  type.def(py::init(construct), py::arg("model"));
  define_method(type, "transform", "X", &Projector::transform);
  define_method(type, "transform_graph", "X", &Projector::transform_graph);
  define_method(type, "score_samples", "X", &Projector::score_samples);
  define_method(type, "score_graph", "X", &Projector::score_graph);
  return type;
}

}  // namespace

void register_embedding(py::module_& module) {
  using py::arg;
  auto isomap =
      define_projector<IsomapProjector, IsomapModel>(module, "IsomapProjector", borrowable);
  define_method(isomap, "inverse_transform", "Y", &IsomapProjector::inverse_transform);
  define_projector<NeighborProjector, NeighborModel>(
      module, "NeighborProjector", [](const py::object& model) {
        return model.attr("_replace")(arg("start") = borrowable(model.attr("start")));
      });

  define(module, "classical_mds", classical_mds, arg("distances"), arg("d"), execution_argument());
  define_fit<IsomapOptions>(module, "isomap_fit",
                            [](const auto&... all) { return isomap_fit(all...); });
  define(module, "isomap_transform", isomap_transform, arg("model"), arg("X"),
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
  define_fit<NeighborOptions>(module, "neighbor_fit",
                              [](const auto&... all) { return neighbor_fit(all...); });
  define(module, "neighbor_transform", neighbor_transform, arg("model"), arg("X"),
         execution_argument());
  define(module, "intrinsic_geodesic_embedding", intrinsic_geodesic_embedding, arg("X"), arg("d"),
         execution_argument(), arg("repair") = true);
  define(module, "intrinsic_seed", intrinsic_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "pca_seed", pca_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "race_seeds", race_seeds, arg("X"), arg("chart"), execution_argument(),
         space_argument());
}

}  // namespace uncrease::bindings
