// Loads the models that tests/package/test_cpp_models.py has saved, and compares their results with
// Python's. It then damages each file at random, mainly for the sanitizers: a load must refuse it,
// or give a model that can be used. A second argument sets the number of damaged copies of each.
#include "uncrease/files.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <fstream>
#include <iostream>
#include <iterator>
#include <random>

#include "files/npy.hpp"
#include "files/zip.hpp"
#include "numeric/random.hpp"

namespace {

using namespace uncrease;
namespace fs = std::filesystem;

std::string content_of(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

Vector joined(const Indices& labels, Vector values) {
  values.insert(values.begin(), labels.begin(), labels.end());
  return values;
}

// A file's name begins with its kind.
Vector results(const std::string& name, const fs::path& path, const Matrix& X) {
  const Execution run{1, "", {}};
  const std::string kind = name.substr(0, name.find('-'));
  if (kind == "map") {
    const MapModel model = load_map(path);
    MapOptions options;
    options.lattice = model.grid.lattice;
    options.topology = model.grid.topology;
    return joined(model.predict(X, run),
                  map_resume(model, X, options, run).distances(X, run).values);
  }
  if (kind == "gas") {
    const GasModel model = load_gas(path);
    return joined(model.predict(X, run),
                  neural_gas_resume(model, X, {}, run).distances(X, run).values);
  }
  if (kind == "growing") {
    const GrowingModel model = load_growing_gas(path);
    return joined(model.predict(X, run),
                  growing_gas_resume(model, X, {}, run).distances(X, run).values);
  }
  if (kind == "isomap") return isomap_transform(load_isomap(path, run), X, run).values;
  if (kind == "picture") return neighbor_transform(load_neighbor_embedding(path), X, run).values;
  const Assignment found = clustering_predict(load_clustering(path), X, run);
  return joined(found.labels, found.scores);
}

// Changes one number or character of an entry, and mends its checksum so that the change is read.
void damage_an_entry(std::string& content, const Vector& draws) {
  const auto pick = [&](int draw, std::size_t count) {
    return static_cast<std::size_t>(draws[draw] * static_cast<double>(count));
  };
  const detail::Entries entries = detail::zip_entries(content);
  const auto& [name, bytes] =
      draws[1] < 0.4
          ? *entries.find("header.npy")
          : *std::next(entries.begin(), static_cast<std::ptrdiff_t>(pick(2, entries.size())));
  char* first = content.data() + (bytes.data() - content.data());
  const std::array<Index, 6> integers{-1, 0, 1, 39, 1 << 30, INT64_MAX};
  const std::array<double, 6> reals{-1, 0, 1e-320, 1e300, HUGE_VAL, std::nan("")};
  std::size_t at = pick(3, bytes.size());
  if (name == "header.npy" || at < 128) {  // mostly a digit, since other changes break the syntax
    at = std::min(bytes.find_first_of("0123456789", at), bytes.size() - 1);
    first[draws[5] < 0.9 ? at : pick(3, bytes.size())] = "0123456789-e."[pick(4, 13)];
  } else if (at = std::min(at / 8 * 8, bytes.size() - 8); draws[5] < 0.5) {
    std::memcpy(first + at, &integers[pick(4, 6)], 8);
  } else {
    std::memcpy(first + at, &reals[pick(4, 6)], 8);
  }
  const std::uint32_t sum = detail::crc32(bytes);
  std::memcpy(content.data() + content.rfind(name) - 30, &sum, 4);
}

struct Tally {
  int passed = 0;
  int failed = 0;
  int refused = 0;

  void expect(bool holds, const std::string& what) {
    ++(holds ? passed : failed);
    if (!holds) std::cout << "FAILED: " << what << '\n';
  }
};

void try_damaged(const fs::path& path, const Matrix& X, const Vector& expected, std::uint64_t count,
                 Tally& tally) {
  const std::string name = path.stem().string();
  const std::string whole = content_of(path);
  const fs::path copy = "damaged-" + std::to_string(std::random_device()()) + ".npz";
  for (std::uint64_t seed = 0; seed < count; ++seed) {
    const Vector draws = random_uniform(seed, whole.size(), 6);
    const auto at = static_cast<std::size_t>(draws[3] * static_cast<double>(whole.size()));
    std::string content = draws[0] < 0.05 ? whole.substr(0, at) : whole;
    const bool is_mended = draws[0] >= 0.3;
    if (is_mended) damage_an_entry(content, draws);
    if (!is_mended && draws[0] >= 0.05) content[at] = static_cast<char>(256 * draws[4] - 128);
    std::ofstream(copy, std::ios::binary) << content;
    try {
      const Vector found = results(name, copy, X);
      tally.expect(is_mended || found == expected, name + " gives other results once damaged");
    } catch (const std::invalid_argument&) {
      ++tally.refused;
    }
  }
  fs::remove(copy);
}

void expect_refusal(const fs::path& path, const std::string& words, Tally& tally) {
  std::string message;
  try {
    load_map(path);
  } catch (const std::invalid_argument& error) {
    message = error.what();
  }
  tally.expect(message.find(words) != std::string::npos, "wanted '" + words + "', got " + message);
}

int run(const fs::path& folder, std::uint64_t count) {
  Tally tally;
  const std::string cases = content_of(folder / "cases.npz");
  const detail::Entries entries = detail::zip_entries(cases);
  for (const auto& [entry, bytes] : entries) {
    if (entry.rfind("rows.", 0) != 0) continue;
    const std::string name = entry.substr(5, entry.size() - 9);
    const Matrix X = detail::Npy(bytes).table<double>();
    const Vector expected = detail::Npy(entries.at("results." + name + ".npy")).vector<double>();
    const fs::path path = folder / (name + ".npz");
    tally.expect(results(name, path, X) == expected, name + " gives Python's bits");
    try_damaged(path, X, expected, count, tally);
  }
  const fs::path data = folder / "../../../tests/data";
  expect_refusal(data / "format-3/KohonenSOM.npz", "version 3, and this library reads", tally);
  expect_refusal(data / "format-4/TableMap.npz", "holds a TableMap", tally);
  expect_refusal(folder / "cases.npz", "lacks the entry header", tally);
  expect_refusal(folder / "../golden.txt", "not a ZIP archive", tally);
  expect_refusal(folder / "absent.npz", "absent.npz", tally);
  std::cout << "files: " << tally.passed << " passed, " << tally.failed << " failed, and "
            << tally.refused << " damaged ones were refused\n";
  return tally.failed == 0 && tally.refused > 0 ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) try {
  return run(count > 1 ? arguments[1] : "models",
             count > 2 ? std::strtoull(arguments[2], nullptr, 10) : 60);
} catch (const std::exception& error) {
  std::cout << "FAILED: " << error.what() << '\n';
  return 1;
}
