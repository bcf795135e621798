// How a call runs. Nothing here changes a bit of any result.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "uncrease/matrix.hpp"

namespace uncrease {

/// How exact nearest neighbours are found. A method that does not suit the data, such as a k-d tree
/// for sparse rows, leaves the choice to the library.
enum class SearchMethod : std::uint8_t {
  automatic,
  brute_force,  ///< compare every query with every point
  kd_tree,
  float32,  ///< rule points out by float32 estimates of their distances
  int16,    ///< the same with 16-bit integers, for best-matching units
};

/// How the shortest paths from many landmarks are found.
enum class PathMethod : std::uint8_t {
  automatic,
  dijkstra,  ///< run Dijkstra's algorithm from each landmark
  sweeps,    ///< solve 32 nearby landmarks at once, by sweeping over the graph's edges
};

/// The last argument of every call that may take long.
struct Execution {
  /// 0 means the cores that the process may use, capped by OMP_NUM_THREADS.
  Index n_threads = 0;
  /// One of simd_levels(). Empty means UNCREASE_SIMD if that is set, else the widest level.
  std::string simd;
  /// Called on the calling thread, about 20 times a second, with the current stage and the share
  /// of it that is done. Throw from it to cancel: the exception leaves the call unchanged.
  std::function<void(const std::string& stage, double fraction)> progress;
  SearchMethod search_method = SearchMethod::automatic;
  PathMethod path_method = PathMethod::automatic;
};

/// The SIMD levels that this build and this CPU support, narrowest first.
std::vector<std::string> simd_levels();

}  // namespace uncrease
