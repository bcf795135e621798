// Converts between NumPy arrays and matrices. Views borrow memory, and results move without a copy.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <utility>

#include "gil.hpp"
#include "uncrease/matrix.hpp"

namespace uncrease::bindings {

namespace py = pybind11;

template <class T>
using Contiguous = py::array_t<T, py::array::c_style | py::array::forcecast |
                                      py::detail::npy_api::NPY_ARRAY_ALIGNED_>;

/// The array stays alive until the bound call returns.
template <class T>
Contiguous<T> borrow(py::handle source, py::ssize_t dimensions) {
  Contiguous<T> array(py::reinterpret_borrow<py::object>(source));
  if (array.ndim() != dimensions) {
    throw py::value_error("expected an array with " + std::to_string(dimensions) + " dimensions");
  }
  py::detail::loader_life_support::add_patient(array);
  return array;
}

inline MatrixView borrow_matrix(py::handle source) {
  const auto array = borrow<double>(source, 2);
  return {array.data(), array.shape(0), array.shape(1)};
}

/// Accepts an array, or the reference's Sparse or Weighted tuple.
inline SampleView borrow_samples(py::handle source) {
  const bool weighted = py::isinstance<py::tuple>(source) && py::hasattr(source, "weights");
  const auto rows = weighted ? source.attr("rows") : py::reinterpret_borrow<py::object>(source);
  SampleView view;
  if (py::isinstance<py::tuple>(rows) && py::hasattr(rows, "indptr")) {
    const auto indptr = borrow<Index>(rows.attr("indptr"), 1);
    const auto indices = borrow<std::int32_t>(rows.attr("indices"), 1);
    const auto values = borrow<double>(rows.attr("values"), 1);
    view =
        SampleView::sparse(indptr.size() > 0 ? indptr.data() : nullptr, indices.data(),
                           values.data(), indices.size() == values.size() ? values.size() : -1,
                           std::max<Index>(indptr.size() - 1, 0), rows.attr("cols").cast<Index>());
  } else if (py::isinstance<py::array_t<float>>(rows)) {
    const auto floats = borrow<float>(rows, 2);
    view = {floats.data(), floats.shape(0), floats.shape(1)};
  } else {
    view = borrow_matrix(rows);
  }
  if (!weighted) return view;
  const auto weights = borrow<double>(source.attr("weights"), 1);
  return view.weighted(weights.data(), weights.size());
}

/// An array over `data`, which lives as long as `owner`.
template <class T, class Owner>
py::handle adopt(Owner owner, const T* data, const std::vector<Index>& shape) {
  auto held = std::make_unique<Owner>(std::move(owner));
  const py::capsule base(held.get(), [](void* pointer) { delete static_cast<Owner*>(pointer); });
  std::ignore = held.release();
  return py::array_t<T>(shape, data, base).release();
}

template <class T>
struct VectorCaster {
  PYBIND11_TYPE_CASTER(std::vector<T>, py::detail::const_name("ndarray"));

  bool load(py::handle source, bool /*convert*/) {
    const auto array = borrow<T>(source, 1);
    value.assign(array.data(), array.data() + array.size());
    return true;
  }
  static py::handle cast(std::vector<T> values, py::return_value_policy, py::handle) {
    const T* data = values.data();
    const auto size = static_cast<Index>(values.size());
    return adopt(std::move(values), data, {size});
  }
};

}  // namespace uncrease::bindings

namespace pybind11::detail {

template <>
struct type_caster<uncrease::Vector> : uncrease::bindings::VectorCaster<double> {};
template <>
struct type_caster<uncrease::Indices> : uncrease::bindings::VectorCaster<uncrease::Index> {};
template <>
struct type_caster<std::vector<std::int32_t>> : uncrease::bindings::VectorCaster<std::int32_t> {};

template <>
struct type_caster<uncrease::MatrixView> {
  PYBIND11_TYPE_CASTER(uncrease::MatrixView, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    value = uncrease::bindings::borrow_matrix(source);
    return true;
  }
};

template <>
struct type_caster<uncrease::SampleView> {
  PYBIND11_TYPE_CASTER(uncrease::SampleView, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    value = uncrease::bindings::borrow_samples(source);
    return true;
  }
};

/// The core's rows keep the Python arrays alive that they came from, and the other way round.
template <>
struct type_caster<uncrease::SharedRows> {
  PYBIND11_TYPE_CASTER(uncrease::SharedRows, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    using uncrease::bindings::Contiguous;
    auto rows = reinterpret_borrow<object>(source);
    if (isinstance<tuple>(rows)) {
      rows = sparse(Contiguous<uncrease::Index>(rows.attr("indptr")),
                    Contiguous<std::int32_t>(rows.attr("indices")),
                    Contiguous<double>(rows.attr("values")), rows.attr("cols"));
    } else if (isinstance<array_t<float>>(rows)) {
      rows = Contiguous<float>(rows);
    } else {
      rows = Contiguous<double>(rows);
    }
    value.view = uncrease::bindings::borrow_samples(rows);
    value.owner = std::shared_ptr<PyObject>(rows.release().ptr(), [](PyObject* held) {
      uncrease::bindings::with_gil([held] { Py_DECREF(held); });
    });
    return true;
  }
  static handle cast(const uncrease::SharedRows& rows, return_value_policy, handle) {
    const uncrease::SampleView& X = rows.view;  // contiguous, as all rows from Python are
    const auto share = [&](const auto* data, const std::vector<uncrease::Index>& shape) {
      return reinterpret_steal<object>(uncrease::bindings::adopt(rows.owner, data, shape));
    };
    if (X.floats != nullptr) return share(X.floats, {X.rows, X.cols}).release();
    if (!X.is_sparse) return share(X.doubles, {X.rows, X.cols}).release();
    return sparse(share(X.indptr, {X.rows + 1}), share(X.indices, {X.stored}),
                  share(X.doubles, {X.stored}), X.cols)
        .release();
  }

 private:
  template <class... Parts>
  static object sparse(const Parts&... parts) {
    return module_::import("uncrease_ref").attr("Sparse")(parts...);
  }
};

template <class T>
struct type_caster<uncrease::Table<T>> {
  PYBIND11_TYPE_CASTER(uncrease::Table<T>, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    const auto table = uncrease::bindings::borrow<T>(source, 2);
    value.rows = table.shape(0);
    value.cols = table.shape(1);
    value.values.assign(table.data(), table.data() + table.size());
    return true;
  }
  static handle cast(uncrease::Table<T> table, return_value_policy, handle) {
    const T* data = table.values.data();
    return uncrease::bindings::adopt(std::move(table.values), data, {table.rows, table.cols});
  }
};

template <>
struct type_caster<uncrease::SharedMatrix> {
  PYBIND11_TYPE_CASTER(uncrease::SharedMatrix, const_name("ndarray"));

  bool load(handle source, bool /*convert*/) {
    const uncrease::MatrixView view = uncrease::bindings::borrow_matrix(source);
    value = {{view.data, [](const double*) {}}, view.rows, view.cols};
    return true;
  }
  static handle cast(const uncrease::SharedMatrix& matrix, return_value_policy, handle) {
    return uncrease::bindings::adopt(matrix.data, matrix.data.get(), {matrix.rows, matrix.cols});
  }
};

}  // namespace pybind11::detail
