// Large aligned, uninitialised scratch arrays. The paging hints never change an array's contents.
#pragma once

#include <cstddef>
#include <memory>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

class Workers;

std::shared_ptr<void> allocate_bytes(Index count, std::size_t element_size);

/// Requests huge pages, which take 512 times fewer page faults. With ordinary pages, the faults
/// cost as much as filling the array.
void advise_huge_pages(void* memory, std::size_t bytes);

/// Pre-faults new pages on all threads, before a single-threaded loop fills them.
void claim_pages(void* memory, std::size_t bytes, Workers& workers);

template <class T>
void resize_large(std::vector<T>& values, Index count, Workers* workers = nullptr) {
  values.reserve(count);
  advise_huge_pages(values.data(), values.capacity() * sizeof(T));
  if (workers != nullptr) claim_pages(values.data(), count * sizeof(T), *workers);
  values.resize(count);
}

/// Returns a zero matrix backed by huge pages, for large matrices that are allocated often.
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
