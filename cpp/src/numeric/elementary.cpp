#include "numeric/elementary.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/hooks.hpp"

namespace uncrease {
namespace detail {
namespace {

// Cody-Waite splits of ln 2 and pi/2. The leading terms end in zeros, so k times one is exact.
constexpr double kLn2High = 0.6931471803691238;
constexpr double kLn2Low = 1.9082149292705877e-10;
constexpr std::array kHalfPi{1.5707963267341256, 6.077100506303966e-11, 2.0222662487959506e-21};
constexpr std::array kAtanOfEighths{0.0,
                                    0.12435499454676144,
                                    0.24497866312686414,
                                    0.35877067027057225,
                                    0.4636476090008061,
                                    0.5585993153435624,
                                    0.6435011087932844,
                                    0.7188299996216245,
                                    0.7853981633974483};

template <int Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
  std::array<double, Count> terms{};
  for (int i = 0; i < Count; ++i) {
    double factorial = 1;
    for (int k = 2; k <= first + i * step; ++k) factorial *= k;
    terms[i] = 1 / factorial;
  }
  return terms;
}

template <int Count>
constexpr std::array<double, Count> inverse_odds() {
  std::array<double, Count> terms{};
  for (int i = 0; i < Count; ++i) terms[i] = 1.0 / (2 * i + 3);
  return terms;
}

// Taylor coefficients, enough for float64 accuracy on each function's reduced range.
constexpr auto kExpSeries = inverse_factorials<12>(2, 1);
constexpr auto kSineSeries = inverse_factorials<8>(3, 2);
constexpr auto kCosineSeries = inverse_factorials<9>(2, 2);
constexpr auto kLogSeries = inverse_odds<10>();
constexpr auto kAtanSeries = inverse_odds<7>();

template <std::size_t Count>
double polynomial(const std::array<double, Count>& coefficients, double x) {
  double value = coefficients[Count - 1];
  for (std::size_t i = Count - 1; i-- > 0;) value = value * x + coefficients[i];
  return value;
}

}  // namespace

double portable_exp(double x) {
  // exp(x) = 2^k exp(r) with |r| <= ln(2)/2. Past the clamp the result is 0 or infinity anyway.
  x = std::clamp(x, -800.0, 800.0);
  const double k = std::floor(x * 1.4426950408889634 + 0.5);
  const double r = (x - k * kLn2High) - k * kLn2Low;
  return std::ldexp(1 + (r + r * r * polynomial(kExpSeries, r)), static_cast<int>(k));
}

double portable_log(double x) {
  // x = 2^k (1 + f), and log(1 + f) = 2 atanh(s) with s = f / (2 + f), so 2s = f - s f.
  int k = 0;
  double m = std::frexp(x, &k);
  if (m < 0.7071067811865476) {
    m *= 2;
    --k;
  }
  const double f = m - 1;
  const double s = f / (2 + f);
  const double z = s * s;
  const double tail = 2 * z * polynomial(kLogSeries, z);
  return k * kLn2High + (f - (s * (f - tail) - k * kLn2Low));
}

double portable_log1p(double x) {
  // The second term restores what the rounding of 1 + x lost.
  const double u = 1 + x;
  return portable_log(u) + (x - (u - 1)) / u;
}

SineCosine portable_sincos(double x) {
  const double k = std::floor(x * 0.6366197723675814 + 0.5);
  const double r = ((x - k * kHalfPi[0]) - k * kHalfPi[1]) - k * kHalfPi[2];
  const double z = -(r * r);
  const double s = r + r * z * polynomial(kSineSeries, z);
  const double c = 1 + z * polynomial(kCosineSeries, z);
  const double quadrant = k - 4 * std::floor(k / 4);
  if (quadrant == 0) return {s, c};
  if (quadrant == 1) return {c, -s};
  return quadrant == 2 ? SineCosine{-s, -c} : SineCosine{-c, s};
}

double portable_atan2(double y, double x) {
  // atan(t) = atan(c) + atan((t - c) / (1 + t c)), with c the multiple of 1/8 nearest to t.
  const double abs_x = std::abs(x);
  const double abs_y = std::abs(y);
  const double larger = std::max(abs_x, abs_y);
  const double t = larger > 0 ? std::min(abs_x, abs_y) / larger : 0;
  const auto eighths = static_cast<int>(t * 8 + 0.5);  // NOLINT(bugprone-incorrect-roundings)
  const double c = eighths / 8.0;
  const double u = (t - c) / (1 + t * c);
  const double z = -(u * u);
  double angle = kAtanOfEighths[eighths] + (u + u * z * polynomial(kAtanSeries, z));
  if (abs_y > abs_x) angle = kPi / 2 - angle;
  if (x < 0) angle = kPi - angle;
  return y < 0 ? -angle : angle;
}

}  // namespace detail

namespace {

template <class Function>
Vector apply(const Vector& x, double above, double most, Function function) {
  Vector result;
  result.reserve(x.size());
  for (const double value : x) {
    if (!(value > above) || value > most) detail::refuse("x=", value, " is outside the domain");
    result.push_back(function(value));
  }
  return result;
}

constexpr double kLargest = 1.7976931348623157e308;

}  // namespace

Vector portable_exp(const Vector& x) { return apply(x, -HUGE_VAL, kLargest, detail::portable_exp); }
Vector portable_log(const Vector& x) { return apply(x, 0, kLargest, detail::portable_log); }
Vector portable_log1p(const Vector& x) { return apply(x, -1, kLargest, detail::portable_log1p); }

Vector portable_sin(const Vector& x) {
  return apply(x, -1e6, 1e6, [](double angle) { return detail::portable_sincos(angle).sine; });
}

Vector portable_cos(const Vector& x) {
  return apply(x, -1e6, 1e6, [](double angle) { return detail::portable_sincos(angle).cosine; });
}

Vector portable_atan2(const Vector& y, const Vector& x) {
  const Index count = detail::size_of(x);
  detail::check_range("len(y)", detail::size_of(y), count, count);
  detail::check_finite("y", MatrixView{y.data(), count, 1});
  detail::check_finite("x", MatrixView{x.data(), count, 1});
  Vector result(count);
  for (Index i = 0; i < count; ++i) result[i] = detail::portable_atan2(y[i], x[i]);
  return result;
}

}  // namespace uncrease
