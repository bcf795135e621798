#include "files/saved.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "numeric/checks.hpp"
#include "uncrease/files.hpp"

namespace uncrease::detail {
namespace {

using nlohmann::json;

std::string content_of(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) refuse(error.message());
  std::string content(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), static_cast<std::streamsize>(size))) refuse("it cannot be read");
  return content;
}

Npy array_named(const Entries& entries, const std::string& name) {
  const auto found = entries.find(name + ".npy");
  if (found == entries.end()) refuse("it lacks the entry ", name);
  return Npy(found->second);
}

void check_header(Saved header, std::initializer_list<std::string_view> classes) {
  if (!header.has("format") || header["format"].text() != "uncrease")
    refuse("it is not an uncrease model");
  if (const Index version = header["version"].integer(); version != kFormatVersion) {
    refuse(
        "it has format version ", version, ", and this library reads version ", kFormatVersion,
        version < kFormatVersion ? "; load it in Python, and save it again" : "; upgrade uncrease");
  }
  const std::string model = header["model"].text();
  if (std::find(classes.begin(), classes.end(), model) == classes.end())
    refuse("it holds a ", model, ", and not a ", *classes.begin());
}

}  // namespace

Saved Saved::operator[](const char* name) const {
  return {(is_record() ? value_->at("fields") : *value_).at(name), *entries_};
}

bool Saved::has(const char* name) const { return value_->contains(name); }
bool Saved::is_null() const { return value_->is_null(); }

Index Saved::integer() const {
  if (!value_->is_number_integer()) refuse("a count is not a whole number");
  return value_->get<Index>();
}

double Saved::real() const { return value_->get<double>(); }
bool Saved::flag() const { return value_->get<bool>(); }
std::string Saved::text() const { return value_->get<std::string>(); }
Npy Saved::array() const { return array_named(*entries_, (*this)["array"].text()); }

Index Saved::place_among(std::initializer_list<std::string_view> choices) const {
  const auto* found = std::find(choices.begin(), choices.end(), text());
  if (found == choices.end()) refuse("'", text(), "' is no known choice");
  return found - choices.begin();
}

void read_saved(const std::filesystem::path& path, std::initializer_list<std::string_view> classes,
                const std::function<void(Saved parameters, Saved state)>& read) {
  try {
    const std::string content = content_of(path);
    const Entries entries = zip_entries(content);
    const json parsed = json::parse(array_named(entries, "header").text());
    const Saved header(parsed, entries);
    check_header(header, classes);
    read(header["parameters"], header["state"]);
  } catch (const std::invalid_argument& error) {
    refuse("cannot load ", path.u8string(), ": ", error.what());
  } catch (const json::exception& error) {
    refuse("cannot load ", path.u8string(), ": its header is damaged: ", error.what());
  }
}

}  // namespace uncrease::detail
