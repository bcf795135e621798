// exp, log, sin, cos and atan2 from + - * / alone, since libm's results differ between machines.
#pragma once

namespace uncrease::detail {

inline constexpr double kPi = 3.141592653589793;

double portable_exp(double x);
double portable_log(double x);
double portable_log1p(double x);
double portable_atan2(double y, double x);

struct SineCosine {
  double sine;
  double cosine;
};
SineCosine portable_sincos(double x);

}  // namespace uncrease::detail
