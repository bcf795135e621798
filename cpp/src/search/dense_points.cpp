#include "search/dense_points.hpp"

#include <array>

#include "numeric/arrays.hpp"
#include "numeric/buffer.hpp"

namespace uncrease::detail {

DensePoints::DensePoints(const Rows& rows) : size_(rows.size()), cols_(rows.dims()) {
  if (rows.is_plain_float32()) {
    floats_ = rows.source.floats;
    stride_ = rows.source.stride;
    for (Index row = 0; row < size_; ++row) places_.push_back(static_cast<Node>(rows.place(row)));
    return;
  }
  own_->get([&] {
    Vector storage;
    doubles_ = rows.read(0, size_, storage).data;
    return storage;
  });
}

MatrixView DensePoints::all() const {
  if (floats_ == nullptr) return {doubles_, size_, cols_};
  const Vector& widened = own_->get([&] {
    Vector storage;
    resize_large(storage, size_ * cols_);
    read(0, size_, storage);
    return storage;
  });
  return {widened.data(), size_, cols_};
}

MatrixView DensePoints::read(Index first, Index last, Vector& scratch) const {
  scratch.resize((last - first) * cols_);
  for (Index row = first; row < last; ++row)
    std::copy_n(float_row(row), cols_, &scratch[(row - first) * cols_]);
  return {scratch.data(), last - first, cols_};
}

DensePoints DensePoints::subset(const Indices& rows) const {
  DensePoints part = *this;
  part.size_ = size_of(rows);
  part.own_ = std::make_shared<Lazy<Vector>>();
  if (floats_ != nullptr) {
    part.places_ = take(places_, rows);
  } else {
    part.doubles_ = part.own_->get([&] { return take_rows(all(), rows).values; }).data();
  }
  return part;
}

bool DensePoints::equal(Index a, Index b) const {
  if (floats_ != nullptr) return std::equal(float_row(a), float_row(a) + cols_, float_row(b));
  return std::equal(all().row(a), all().row(a + 1), all().row(b));
}

void DensePoints::rdists(const DistanceKernels::Norm& norm, Index row, const Node* listed,
                         Index count, double* out) const {
  if (floats_ == nullptr)
    return norm.listed(doubles_ + row * cols_, 0, doubles_, listed, count, cols_, out);
  std::array<const float*, 64> others;
  for (Index first = 0; first < count; first += size_of(others)) {
    const Index some = std::min(size_of(others), count - first);
    for (Index i = 0; i < some; ++i) others[i] = float_row(listed[first + i]);
    norm.of_floats(float_row(row), others.data(), some, cols_, out + first);
  }
}

}  // namespace uncrease::detail
