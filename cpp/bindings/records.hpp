// Structs to and from the named tuples of uncrease_ref, and enums to and from strings, so that
// both backends take and return the same Python types.
#pragma once

#include <pybind11/functional.h>

#include <array>
#include <string_view>
#include <tuple>

#include "arrays.hpp"
#include "gil.hpp"
#include "uncrease/clusters.hpp"
#include "uncrease/execution.hpp"
#include "uncrease/lattice.hpp"
#include "uncrease/neighbor_graph.hpp"
#include "uncrease/spaces.hpp"

namespace uncrease::bindings {

/// Specialised per struct by UNCREASE_RECORD. The named tuple has the same name, and its fields
/// are matched by name.
template <class T>
struct Record {};

// NOLINTBEGIN(bugprone-macro-parentheses)
#define UNCREASE_RECORD(Type, ...)                    \
  template <>                                         \
  struct Record<Type> {                               \
    using T = Type;                                   \
    static constexpr const char* kName = #Type;       \
    static constexpr std::tuple kFields{__VA_ARGS__}; \
  }
#define FIELD(name) std::pair<const char*, decltype(&T::name)>(#name, &T::name)
// NOLINTEND(bugprone-macro-parentheses)

/// Specialised per enum: kChoices, the names of its values in order.
template <class T>
struct Choices {};

template <class... Names>
constexpr auto names(Names... each) {
  return std::array<std::string_view, sizeof...(Names)>{each...};
}

template <>
struct Choices<Grid::Lattice> {
  static constexpr auto kChoices = names("rectangular", "hexagonal");
};

template <>
struct Choices<Grid::Topology> {
  static constexpr auto kChoices = names("plane", "cylinder", "torus");
};

template <>
struct Choices<SearchMethod> {
  static constexpr auto kChoices = names("auto", "brute_force", "kd_tree", "float32", "int16");
};

template <>
struct Choices<PathMethod> {
  static constexpr auto kChoices = names("auto", "dijkstra", "sweeps");
};

template <>
struct Choices<NeighborSearch> {
  static constexpr auto kChoices = names("auto", "exact", "approximate");
};

UNCREASE_RECORD(Grid, FIELD(height), FIELD(width), FIELD(lattice), FIELD(topology));

template <>
struct Record<SparseMatrix> {
  using T = SparseMatrix;
  static constexpr const char* kName = "Sparse";
  static constexpr std::tuple kFields{FIELD(indptr), FIELD(indices), FIELD(values), FIELD(cols)};
};

UNCREASE_RECORD(Space, FIELD(kind), FIELD(n), FIELD(k), FIELD(divisors), FIELD(ignore_missing));

UNCREASE_RECORD(Nearest, FIELD(indices), FIELD(distances));

UNCREASE_RECORD(Graph, FIELD(indptr), FIELD(indices), FIELD(weights), FIELD(n_bridges));

UNCREASE_RECORD(NeighborGraph, FIELD(points), FIELD(space), FIELD(originals), FIELD(indices),
                FIELD(rdists), FIELD(recall), FIELD(supplied));

UNCREASE_RECORD(ClusterTree, FIELD(merges), FIELD(n_clusters), FIELD(strengths), FIELD(masses));

/// Binds a function that runs without the GIL.
template <class Function, class... Arguments>
void define(py::module_& module, const char* name, Function function,
            const Arguments&... arguments) {
  module.def(name, function, arguments..., py::call_guard<WithoutGil>());
}

inline py::arg_v execution_argument() {
  return {"execution", py::module_::import("uncrease_ref").attr("Execution")()};
}

inline py::arg_v space_argument() { return {"space", Space{}}; }

/// Binds a fit that takes rows or their neighbour graph.
template <class Options, class Fit>
void define_fit(py::module_& module, const char* name, Fit fit) {
  const auto call = [fit](const py::object& X, const Options& options, const Execution& execution) {
    const auto run = [&](const auto& data) {
      const WithoutGil released;
      return fit(data, options, execution);
    };
    return py::hasattr(X, "supplied") ? run(X.cast<NeighborGraph>()) : run(borrow_samples(X));
  };
  module.def(name, call, py::arg("X"), py::arg("options"), execution_argument());
}

void register_numeric(py::module_& module);
void register_spaces(py::module_& module);
void register_graph(py::module_& module);
void register_embedding(py::module_& module);
void register_clusters(py::module_& module);
void register_shape(py::module_& module);
void register_epoch(py::module_& module);
void register_prototypes(py::module_& module);

}  // namespace uncrease::bindings

namespace pybind11::detail {

template <class T>
struct type_caster<T, std::void_t<decltype(uncrease::bindings::Record<T>::kFields)>> {
  using Record = uncrease::bindings::Record<T>;
  PYBIND11_TYPE_CASTER(T, const_name("tuple"));

  bool load(handle source, bool /*convert*/) {
    if (!isinstance<tuple>(source)) return false;
    const auto load_field = [&](const char* key, auto& field) {
      field = source.attr(key).template cast<std::decay_t<decltype(field)>>();
    };
    std::apply([&](auto... fields) { (load_field(fields.first, value.*fields.second), ...); },
               Record::kFields);
    return true;
  }

  static handle cast(T record, return_value_policy, handle) {
    const dict values;
    const auto store = [&](const char* key, auto& field) {
      values[key] = pybind11::cast(std::move(field));
    };
    std::apply([&](auto... fields) { (store(fields.first, record.*fields.second), ...); },
               Record::kFields);
    return module_::import("uncrease_ref").attr(Record::kName)(**values).release();
  }
};

template <class T>
struct type_caster<T, std::enable_if_t<uncrease::bindings::Choices<T>::kChoices.size() != 0>> {
  static constexpr auto& kChoices = uncrease::bindings::Choices<T>::kChoices;
  PYBIND11_TYPE_CASTER(T, const_name("str"));

  bool load(handle source, bool /*convert*/) {
    const std::string text = str(source);
    for (std::size_t i = 0; i < kChoices.size(); ++i) {
      value = static_cast<T>(i);
      if (kChoices[i] == text) return true;
    }
    throw value_error("unknown choice '" + text + "'");
  }
  static handle cast(T choice, return_value_policy, handle) {
    return str(kChoices.at(static_cast<std::size_t>(choice))).release();
  }
};

template <>
struct type_caster<uncrease::Space::Kind> {
  PYBIND11_TYPE_CASTER(uncrease::Space::Kind, const_name("str"));

  bool load(handle source, bool /*convert*/) {
    value.name = str(source);
    return true;
  }
  static handle cast(const uncrease::Space::Kind& kind, return_value_policy, handle) {
    return str(kind.name).release();
  }
};

// pybind11 has a caster of its own for enums, which would be as good a match.
template <class T>
struct type_caster_enum_type_enabled<
    T, std::enable_if_t<uncrease::bindings::Choices<T>::kChoices.size() != 0>> : std::false_type {};

/// The progress hook also lets Python handle signals, so that Ctrl-C stops a long call.
template <>
struct type_caster<uncrease::Execution> {
  PYBIND11_TYPE_CASTER(uncrease::Execution, const_name("tuple"));

  bool load(handle source, bool /*convert*/) {
    value.n_threads = source.attr("n_threads").cast<uncrease::Index>();
    value.simd = source.attr("simd").cast<std::string>();
    value.search_method = source.attr("search_method").cast<uncrease::SearchMethod>();
    value.path_method = source.attr("path_method").cast<uncrease::PathMethod>();
    value.progress = [source](const std::string& stage, double fraction) {
      uncrease::bindings::with_gil([&] {
        if (PyErr_CheckSignals() != 0) throw error_already_set();
        source.attr("report")(stage, fraction);
      });
    };
    return true;
  }
};

}  // namespace pybind11::detail
