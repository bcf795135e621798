// Reads parts of a file's bytes, and never past their end.
#pragma once

#include <cstdint>
#include <string_view>

#include "numeric/checks.hpp"

namespace uncrease::detail {

/// Returns `count` bytes from `at`, and refuses if there are fewer.
inline std::string_view slice(std::string_view bytes, std::uint64_t at, std::uint64_t count) {
  if (at > bytes.size() || count > bytes.size() - at) refuse("a part of it ends too early");
  return bytes.substr(at, count);
}

/// Reads a little-endian number of `width` bytes.
inline std::uint64_t number_at(std::string_view bytes, std::uint64_t at, std::uint64_t width) {
  std::uint64_t number = 0;
  std::uint64_t shift = 0;
  for (const char byte : slice(bytes, at, width)) {
    number |= std::uint64_t{static_cast<unsigned char>(byte)} << shift;
    shift += 8;
  }
  return number;
}

}  // namespace uncrease::detail
