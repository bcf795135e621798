// The values of a model file: its JSON header, and the arrays that this names. See docs/files.md.
#pragma once

#include <filesystem>
#include <functional>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "files/npy.hpp"
#include "files/zip.hpp"

namespace uncrease::detail {

/// One value of the header. Each accessor refuses a value of another type.
class Saved {
 public:
  Saved(const nlohmann::json& value, const Entries& entries) : value_(&value), entries_(&entries) {}

  /// A field of a record, or of an object.
  Saved operator[](const char* name) const;
  [[nodiscard]] bool has(const char* name) const;
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_record() const { return has("record"); }

  [[nodiscard]] Index integer() const;
  [[nodiscard]] double real() const;
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;
  /// The place of the text among the choices, as an enum whose values are in that order.
  template <class Enum>
  [[nodiscard]] Enum choice(std::initializer_list<std::string_view> choices) const {
    return static_cast<Enum>(place_among(choices));
  }
  [[nodiscard]] std::optional<double> optional_real() const {
    return is_null() ? std::nullopt : std::optional(real());
  }

  [[nodiscard]] Npy array() const;
  [[nodiscard]] Vector reals() const { return array().vector<double>(); }
  [[nodiscard]] Indices indices() const { return array().vector<Index>(); }
  [[nodiscard]] Matrix matrix() const { return array().table<double>(); }

 private:
  [[nodiscard]] Index place_among(std::initializer_list<std::string_view> choices) const;

  const nlohmann::json* value_;
  const Entries* entries_;
};

/// Opens a file of one of these classes, and calls `read` with its parameters and its state. Any
/// error names the file.
void read_saved(const std::filesystem::path& path, std::initializer_list<std::string_view> classes,
                const std::function<void(Saved parameters, Saved state)>& read);

}  // namespace uncrease::detail
