// Unrolls a folded sheet and lays a map over it. It prints the same digits as same_in_python.py.
#include <cstdio>
#include <exception>

#include "uncrease/isomap.hpp"
#include "uncrease/som.hpp"

namespace {

// A strip folded into a U.
uncrease::Matrix folded_strip() {
  uncrease::Matrix X(1200, 3);
  for (uncrease::Index row = 0; row < X.rows; ++row) {
    const uncrease::Index along = row / 12 - 50;
    X(row, 0) = static_cast<double>(along) / 3;
    X(row, 1) = static_cast<double>(along * along) / 50;
    X(row, 2) = static_cast<double>(row % 12);
  }
  return X;
}

void print(const char* title, const uncrease::Matrix& matrix, uncrease::Index step) {
  std::printf("%s\n", title);
  for (uncrease::Index r = 0; r < matrix.rows; r += step) {
    for (uncrease::Index c = 0; c < matrix.cols; ++c) std::printf(" %.17g", matrix(r, c));
    std::printf("\n");
  }
}

}  // namespace

int main() {
  try {
    const uncrease::Matrix X = folded_strip();
    print("embedding", uncrease::isomap_fit(X).embedding, 150);

    uncrease::MapOptions options;
    options.grid_height = 4;
    options.grid_width = 24;
    print("prototypes", uncrease::map_fit(X, options).prototypes, 12);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
