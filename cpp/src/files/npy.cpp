#include "files/npy.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "files/bytes.hpp"
#include "numeric/checks.hpp"

namespace uncrease::detail {
namespace {

// Returns the part of the header from just after `start` to just before `end`.
std::string_view between(std::string_view header, std::string_view start, char end) {
  const std::size_t first = header.find(start);
  const std::size_t last =
      first == std::string_view::npos ? first : header.find(end, first + start.size());
  if (last == std::string_view::npos) refuse("an array's header lacks ", start);
  return header.substr(first + start.size(), last - first - start.size());
}

Indices shape_of(std::string_view list) {
  Indices shape;
  while (list.find_first_not_of(", ") != std::string_view::npos) {
    list.remove_prefix(list.find_first_not_of(", "));
    Index side = -1;
    const char* after = std::from_chars(list.data(), list.data() + list.size(), side).ptr;
    if (side < 0 || shape.size() == 3) refuse("an array has an impossible shape");
    shape.push_back(side);
    list.remove_prefix(after - list.data());
  }
  return shape;
}

template <class T>
constexpr std::string_view type_name() {
  if (std::is_floating_point_v<T>) return sizeof(T) == 8 ? "<f8" : "<f4";
  return sizeof(T) == 8 ? "<i8" : "<i4";
}

// Reads cells that are stored as Stored. All supported systems are little-endian.
template <class Stored, class T>
std::vector<T> converted(std::string_view cells, const Indices& shape, bool is_column_major) {
  const auto stored = static_cast<Index>(cells.size() / sizeof(Stored));
  Index count = std::count(shape.begin(), shape.end(), 0) > 0 ? 0 : 1;
  for (const Index side : shape)
    count = side > 0 && count > stored / side ? stored + 1 : count * side;
  if (count != stored || cells.size() % sizeof(Stored) != 0)
    refuse("an array does not have as many cells as its shape says");
  std::vector<T> values(count);
  for (Index at = 0; at < count; ++at) {
    Index place = is_column_major ? 0 : at;
    Index rest = at;
    for (auto side = shape.rbegin(); is_column_major && side != shape.rend(); rest /= *side++)
      place = place * *side + rest % *side;
    Stored value{};
    std::memcpy(&value, cells.data() + place * sizeof value, sizeof value);
    values[at] = value;
  }
  return values;
}

}  // namespace

Npy::Npy(std::string_view bytes) {
  if (slice(bytes, 0, 6) != "\x93NUMPY") refuse("an entry is not a NumPy array");
  const std::uint64_t width = number_at(bytes, 6, 1) == 1 ? 2 : 4;  // by the format's version
  const std::string_view header = slice(bytes, 8 + width, number_at(bytes, 8, width));
  type_ = between(header, "'descr': '", '\'');
  is_column_major_ = between(header, "'fortran_order': ", ',') == "True";
  shape_ = shape_of(between(header, "'shape': (", ')'));
  cells_ = bytes.substr(8 + width + header.size());
}

template <class T>
std::vector<T> Npy::values() const {
  using Narrow = std::conditional_t<std::is_floating_point_v<T>, float, std::int32_t>;
  if (type_ == type_name<T>()) return converted<T, T>(cells_, shape_, is_column_major_);
  if (type_ != type_name<Narrow>())
    refuse("an array has the type ", type_, ", not ", type_name<T>());
  return converted<Narrow, T>(cells_, shape_, is_column_major_);
}

template <class T>
std::vector<T> Npy::vector() const {
  if (shape_.size() != 1) refuse("an array has ", shape_.size(), " dimensions, and not 1");
  return values<T>();
}

template <class T>
Table<T> Npy::table() const {
  if (shape_.size() < 2) refuse("a matrix has ", shape_.size(), " dimensions");
  Table<T> result;
  result.cols = 1;
  for (const Index side : shape_) check_range("a side of a matrix", side, 0);
  for (std::size_t axis = 1; axis < shape_.size(); ++axis) result.cols *= shape_[axis];
  check_range("the columns of a matrix", result.cols, 0);
  result.rows = shape_[0];
  result.values = values<T>();
  return result;
}

std::string Npy::text() const {
  if (type_.substr(0, 2) != "<U" || !shape_.empty()) refuse("its header is not text");
  std::string result;
  for (std::size_t at = 0; at < cells_.size(); at += 4) {
    const std::uint64_t character = number_at(cells_, at, 4);
    if (character > 127) refuse("its header is not ASCII");
    result.push_back(static_cast<char>(character));
  }
  return result;
}

template Vector Npy::vector() const;
template Indices Npy::vector() const;
template std::vector<std::int32_t> Npy::vector() const;
template Matrix Npy::table() const;
template IndexMatrix Npy::table() const;
template Table<float> Npy::table() const;

}  // namespace uncrease::detail
