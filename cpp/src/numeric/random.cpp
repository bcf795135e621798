// A counter-based generator: draw i of a stream is a hash of (seed, stream, i), with no state.
#include <cmath>
#include <numeric>
#include <utility>

#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/random.hpp"

namespace uncrease {
namespace {

constexpr std::uint64_t kGolden = 0x9E3779B97F4A7C15U;  // SplitMix64's step, 2^64 / golden ratio

// The SplitMix64 finaliser (Steele, Lea and Flood, 2014).
std::uint64_t mix(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xBF58476D1CE4E5B9U;
  z = (z ^ (z >> 27U)) * 0x94D049BB133111EBU;
  return z ^ (z >> 31U);
}

std::uint64_t stream_key(std::uint64_t seed, std::uint64_t stream) {
  return mix(mix(seed + kGolden) + stream * kGolden);
}

double uniform_at(std::uint64_t key, Index counter) {
  const std::uint64_t bits = mix(key + (static_cast<std::uint64_t>(counter) + 1) * kGolden);
  return static_cast<double>(static_cast<Index>(bits >> 11U)) * 0x1p-53;
}

}  // namespace

Vector random_uniform(std::uint64_t seed, std::uint64_t stream, Index count) {
  detail::check_range("count", count, 0);
  const std::uint64_t key = stream_key(seed, stream);
  Vector draws(count);
  for (Index i = 0; i < count; ++i) draws[i] = uniform_at(key, i);
  return draws;
}

Vector random_normal(std::uint64_t seed, std::uint64_t stream, Index count) {
  detail::check_range("count", count, 0);
  const std::uint64_t key = stream_key(seed, stream);
  Vector draws(count);
  for (Index i = 0; i < count; ++i) {  // Box and Muller, 1958
    const double radius = std::sqrt(std::abs(2 * detail::portable_log(1 - uniform_at(key, 2 * i))));
    draws[i] =
        radius * detail::portable_sincos(2 * detail::kPi * uniform_at(key, 2 * i + 1)).cosine;
  }
  return draws;
}

Indices random_sample(std::uint64_t seed, std::uint64_t stream, Index population, Index count) {
  detail::check_range("population", population, 0);
  detail::check_range("count", count, 0, population);
  const std::uint64_t key = stream_key(seed, stream);
  Indices order(population);
  std::iota(order.begin(), order.end(), 0);
  for (Index i = 0; i < count; ++i) {  // Fisher and Yates
    const auto ahead = static_cast<Index>(uniform_at(key, i) * static_cast<double>(population - i));
    std::swap(order[i], order[i + ahead]);
  }
  order.resize(count);
  return order;
}

}  // namespace uncrease
