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
  static constexpr std::tuple kFields{&T::n_components, &T::n_neighbors, &T::n_landmarks, &T::space,
                                      &T::memory_budget};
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
      &T::graph,       &T::extension, &T::geodesics};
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

void register_embedding(py::module_& module) {
  using py::arg;
  define(module, "classical_mds", classical_mds, arg("distances"), arg("d"), execution_argument());
  define(module, "isomap_fit", isomap_fit, arg("X"), arg("options"), execution_argument());
  define(module, "isomap_transform", isomap_transform, arg("model"), arg("X"),
         execution_argument());
  define(module, "isomap_geodesics", isomap_geodesics, arg("model"), arg("memory_budget"),
         execution_argument());
  define(module, "intrinsic_geodesic_embedding", intrinsic_geodesic_embedding, arg("X"), arg("d"),
         execution_argument());
  define(module, "intrinsic_seed", intrinsic_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "pca_seed", pca_seed, arg("X"), arg("charts"), execution_argument());
  define(module, "race_seeds", race_seeds, arg("X"), arg("chart"), execution_argument());
}

}  // namespace uncrease::bindings
