// SO(n). The coordinates of a skew matrix are its entries above the diagonal, row by row.
#pragma once

#include "spaces/manifolds/geometry.hpp"

namespace uncrease::detail {

class Rotations : public Geometry {
 public:
  Rotations(Index n, Index encoded_size, Workers& pool);

  [[nodiscard]] std::string defect(const double* point) const override;
  bool project(const double* values, double* point) const override;
  void encode_row(const double* point, double* encoded_point) const override;
  void to_point(const double* encoded_point, double* point) const override;
  [[nodiscard]] Vector squared_distances(Pairs encoded) const override;
  [[nodiscard]] Matrix logs(Pairs encoded) const override;
  [[nodiscard]] Matrix exps(Pairs steps) const override;
  void to_tangent(const double* encoded_point, const double* coordinates,
                  double* tangent) const override;
  double to_coordinates(const double* encoded_point, const double* tangent,
                        double* coordinates) const override;
  [[nodiscard]] Matrix proxies(MatrixView anchor, MatrixView encoded) const override;
  [[nodiscard]] double max_proxy_distance(double distance) const override;

 private:
  [[nodiscard]] MatrixView square(const double* values) const { return {values, n_, n_}; }
  [[nodiscard]] Matrix decompose(Pairs encoded, Matrix* relatives) const;

  Index n_;
};

/// SO(3), with unit quaternions as encoded points.
std::unique_ptr<Geometry> make_quaternions(Workers& workers);

}  // namespace uncrease::detail
