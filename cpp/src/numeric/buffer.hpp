// Large scratch arrays: aligned for any vector width, and not initialised.
#pragma once

#include <cstddef>
#include <memory>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

class Workers;

std::shared_ptr<void> allocate_bytes(Index count, std::size_t element_size);

/// Asks for huge pages. They take 512 times fewer page faults, which otherwise cost as much as
/// filling the array.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Has the system clear fresh pages on all threads, ahead of a loop that fills them on one.
void claim_pages(void* memory, std::size_t bytes, Workers& workers);

template <class T>
void resize_large(std::vector<T>& values, Index count, Workers* workers = nullptr) {
  values.reserve(count);
  advise_huge_pages(values.data(), values.capacity() * sizeof(T));
  if (workers != nullptr) claim_pages(values.data(), count * sizeof(T), *workers);
  values.resize(count);
}

/// Zeros, for a matrix that may be large and is made again and again.
inline Matrix large_matrix(Index rows, Index cols, Workers* workers = nullptr) {
  Matrix matrix(0, cols);
  matrix.rows = rows;
  resize_large(matrix.values, rows * cols, workers);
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
