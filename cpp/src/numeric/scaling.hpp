// Exact scaling by a power of two, so that squares neither overflow nor vanish.
#pragma once

#include "uncrease/matrix.hpp"

namespace uncrease::detail {

/// Returns the power of two that brings `largest` between 2^-101 and 2^200, where fourth powers
/// neither underflow nor overflow. It is 1 for ordinary data, which is then never copied.
double safe_scale(double largest);
/// The power of two that brings `largest` into [0.5, 1), or as near as a float64 factor can.
double unit_scale(double largest);

/// Requires new rows to be small enough, once scaled, that squared distances stay finite.
void check_scaled_range(const char* name, double largest, double scale);

/// Divides by `scale`, and refuses a result that float64 cannot hold.
void unscale(Vector& values, double scale);
/// Undoes the scaling of squared values. The result may overflow where the data does not.
void unscale_squares(Vector& values, double scale);

Matrix scaled_copy(MatrixView matrix, double scale);

/// A matrix times a factor. Borrows the matrix when the factor is 1.
class ScaledMatrix {
 public:
  ScaledMatrix(MatrixView matrix, double scale);
  [[nodiscard]] MatrixView view() const { return scale_ == 1 ? source_ : MatrixView(copy_); }

 private:
  MatrixView source_;
  double scale_;
  Matrix copy_;
};

}  // namespace uncrease::detail
