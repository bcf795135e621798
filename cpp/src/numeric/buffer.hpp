// Large scratch arrays: aligned for any vector width, and not initialised.
#pragma once

#include <cstddef>
#include <memory>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

std::shared_ptr<void> allocate_bytes(Index count, std::size_t element_size);

/// Asks for huge pages. They take 512 times fewer page faults, which otherwise cost as much as
/// filling the array.
void advise_huge_pages(void* memory, std::size_t bytes);

template <class T>
void resize_large(std::vector<T>& values, Index count) {
  values.reserve(count);
  advise_huge_pages(values.data(), values.capacity() * sizeof(T));
  values.resize(count);
}

/// Zeros, for a matrix that may be large and is made again and again.
inline Matrix large_matrix(Index rows, Index cols) {
  Matrix matrix(0, cols);
  matrix.rows = rows;
  resize_large(matrix.values, rows * cols);
  return matrix;
}

template <class T>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(Index count)
      : memory_(std::static_pointer_cast<T>(allocate_bytes(count, sizeof(T)))) {}

  [[nodiscard]] T* data() const { return memory_.get(); }
  T& operator[](Index i) const { return memory_.get()[i]; }
  [[nodiscard]] std::shared_ptr<const T> share() const { return memory_; }

 private:
  std::shared_ptr<T> memory_;
};

}  // namespace uncrease::detail
