// Reads an array in NumPy's .npy format.
#pragma once

#include <string>
#include <string_view>

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

class Npy {
 public:
  /// The bytes must outlive this.
  explicit Npy(std::string_view bytes);

  [[nodiscard]] bool is_float32() const { return type_ == "<f4"; }
  /// Requires one dimension. T is double, Index or std::int32_t.
  template <class T>
  [[nodiscard]] std::vector<T> vector() const;
  /// Requires two dimensions or more, of which the later ones are flattened. T may be float too.
  template <class T>
  [[nodiscard]] Table<T> table() const;
  /// Requires one string of ASCII characters.
  [[nodiscard]] std::string text() const;

 private:
  template <class T>
  [[nodiscard]] std::vector<T> values() const;

  std::string_view type_;
  std::string_view cells_;
  Indices shape_;
  bool is_column_major_ = false;
};

}  // namespace uncrease::detail
