#include "prototypes/classifiers/loss.hpp"

#include <numeric>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/elementary.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "prototypes/engine/schedule.hpp"

namespace uncrease::detail {
namespace {

constexpr double kMinTotal = 0x1p-400;  // keeps the division by (d + e)^2 finite

// Returns one sample's loss, the sum of h_j sigmoid(beta (d_j - e) / (d_j + e)) over its class's
// prototypes j, where e is the least distance to another class. `slopes` gets the derivatives.
double sample_loss(const double* distances, Index count, Index first_own, Index per_class,
                   const Vector& weights, double beta, double* slopes) {
  Index other = first_own == 0 ? per_class : 0;
  for (Index k = other; k < count; ++k) {
    const bool own = k >= first_own && k < first_own + per_class;
    if (!own && distances[k] < distances[other]) other = k;
  }
  Indices order(per_class);
  std::iota(order.begin(), order.end(), first_own);
  std::stable_sort(order.begin(), order.end(),
                   [=](Index a, Index b) { return distances[a] < distances[b]; });
  const double e = distances[other];
  double loss = 0;
  for (Index rank = 0; rank < size_of(weights); ++rank) {
    const double d = distances[order[rank]];
    const double total = std::max(d + e, kMinTotal);
    const double sigmoid = 1 / (1 + portable_exp(-beta * ((d - e) / total)));
    const double slope = weights[rank] * beta * (sigmoid * (1 - sigmoid)) * 2 / total / total;
    loss += weights[rank] * sigmoid;
    slopes[order[rank]] = slope * e;
    slopes[other] -= slope * d;
  }
  return loss;
}

}  // namespace

// The samples in one prototype's tangent space. Squared norms of `measured` are the distances.
struct WorkingClassifier::View {
  Matrix logs;       // v
  Matrix projected;  // Omega v
  Matrix rest;       // for stng, v - Omega' Omega v

  [[nodiscard]] const Matrix& measured() const {
    if (rest.cols > 0) return rest;
    return projected.cols > 0 ? projected : logs;
  }
};

Index count_omegas(Variant variant, Index prototypes) {
  if (variant == Variant::srng) return 0;
  return variant == Variant::smng ? 1 : prototypes;
}

Vector balancing_weights(const Indices& labels, Index classes) {
  Vector weights(classes);
  for (const Index label : labels) ++weights[label];
  for (double& weight : weights) {
    weight =
        static_cast<double>(labels.size()) / (static_cast<double>(classes) * std::max(weight, 1.0));
  }
  return weights;
}

void check_beta(double beta) {
  check_positive("beta", beta);
  if (beta > 1e6) refuse("beta=", beta, " must be at most 1e6");
}

std::unique_ptr<Geometry> geometry_for(const Space& space, Index cols, Workers& workers) {
  if (space.ignore_missing || (!space.is_manifold() && space.kind != Space::Kind::euclidean)) {
    refuse("a classifier needs complete rows, in Euclidean space or on a manifold");
  }
  return make_geometry(space.is_manifold() ? space : Space{Space::Kind::euclidean, cols}, workers);
}

WorkingClassifier::WorkingClassifier(const Classifier& model, Matrix own_encoded, Workers& workers)
    : geometry(geometry_for(model.space, model.prototypes.cols, workers)),
      variant(model.variant),
      encoded(std::move(own_encoded)),
      omegas(model.omegas) {
  check_finite("omegas", omegas);
  Indices labels = first_indices(encoded.rows);
  for (Index& label : labels)
    label /= std::max<Index>(encoded.rows / std::max<Index>(model.n_classes, 1), 1);
  if (model.prototype_labels) labels = *model.prototype_labels;
  bool ordered = size_of(labels) == encoded.rows;
  for (Index k = 0; k < size_of(labels); ++k) {
    if (labels[k] == size_of(starts_)) starts_.push_back(k);
    ordered = ordered && !starts_.empty() && labels[k] == size_of(starts_) - 1;
  }
  const Index matrices = count_omegas(variant, encoded.rows);
  rank = matrices > 0 ? omegas.rows / matrices : 0;
  if (!ordered || model.n_classes < 2 || size_of(starts_) != model.n_classes ||
      omegas.rows != rank * matrices || (matrices > 0 && rank == 0) ||
      omegas.cols != geometry->shape.tangent_size) {
    refuse("the parts of the classifier do not fit together");
  }
  starts_.push_back(encoded.rows);
}

MatrixView WorkingClassifier::omega(Index prototype) const {
  const Index first = variant == Variant::smng ? 0 : prototype * rank;
  return row_range(omegas, first, first + rank);
}

WorkingClassifier::View WorkingClassifier::view_from(Index prototype, MatrixView samples) const {
  View view{geometry->logs({row_range(encoded, prototype, prototype + 1), samples}), {}, {}};
  if (variant == Variant::srng) return view;
  // Transposing the logs is cheaper than transposing Omega, and gives the same products.
  view.projected = transposed(product(omega(prototype), transposed(view.logs), geometry->workers));
  if (variant == Variant::stng) {
    view.rest = minus(view.logs, product(view.projected, omega(prototype), geometry->workers));
  }
  return view;
}

Matrix WorkingClassifier::distances(MatrixView samples) const {
  Matrix squares(samples.rows, encoded.rows);
  for (Index k = 0; k < encoded.rows; ++k) {
    geometry->workers.poll();
    const View view = view_from(k, samples);
    for (Index r = 0; r < samples.rows; ++r) {
      squares(r, k) = squared_norm(view.measured().row(r), view.measured().cols);
    }
  }
  return squares;
}

void WorkingClassifier::by_class(const Matrix& distances, double* nearest) const {
  for (Index r = 0; r < distances.rows; ++r) {
    for (Index c = 1; c < size_of(starts_); ++c) {
      *nearest++ =
          *std::min_element(distances.row(r) + starts_[c - 1], distances.row(r) + starts_[c]);
    }
  }
}

double WorkingClassifier::losses(const Matrix& distances, const Index* labels,
                                 const Objective& objective, Matrix& slopes) const {
  Index most = 0;
  for (Index c = 1; c < size_of(starts_); ++c) most = std::max(most, starts_[c] - starts_[c - 1]);
  const Vector weights = rank_weights(objective.gamma, most);
  slopes = Matrix(distances.rows, distances.cols);
  double loss = 0;
  for (Index r = 0; r < distances.rows; ++r) {
    const Index first = starts_[labels[r]];
    const Index count = starts_[labels[r] + 1] - first;
    Vector shares(weights.begin(), weights.begin() + std::min(count, size_of(weights)));
    const double total = ordered_sum(shares.data(), size_of(shares));
    for (double& share : shares) share = share / total * objective.class_weights[labels[r]];
    loss += sample_loss(distances.row(r), distances.cols, first, count, shares, objective.beta,
                        slopes.row(r));
  }
  return loss;
}

// Moving a prototype by t is assumed to change v by -t. For |v|^2 that is exact on any manifold.
Gradient WorkingClassifier::gradient(MatrixView samples, const Index* labels,
                                     const Objective& objective) const {
  const Index count = encoded.rows;
  const Index size = omegas.cols;
  std::vector<View> views(count);
  Matrix squares(samples.rows, count);
  geometry->workers.for_each(count, [&](Index k, Index) {
    views[k] = view_from(k, samples);
    const Matrix& measured = views[k].measured();
    for (Index r = 0; r < samples.rows; ++r)
      squares(r, k) = squared_norm(measured.row(r), measured.cols);
  });

  Matrix slopes;
  Gradient result{losses(squares, labels, objective, slopes), Matrix(count, size), Matrix(0, size)};

  const bool residual = variant == Variant::stng;
  std::vector<Matrix> by_omega(count);
  geometry->workers.for_each(count, [&](Index k, Index) {
    Indices rows;  // the samples with a nonzero slope for this prototype, usually few
    Vector doubled;
    for (Index r = 0; r < samples.rows; ++r) {
      if (slopes(r, k) == 0) continue;
      rows.push_back(r);
      doubled.push_back(2 * slopes(r, k));
    }
    const View& view = views[k];
    Matrix push = multiply({doubled.data(), 1, size_of(rows)}, take_rows(view.measured(), rows));
    if (rank > 0 && !residual) push = product(push, omega(k), geometry->workers);
    for (Index c = 0; c < size; ++c) result.prototypes(k, c) = -push.values[c];
    if (rank == 0) return;
    Matrix weighted = transposed(take_rows(view.projected, rows));
    for (Index i = 0; i < weighted.rows; ++i) {
      for (Index r = 0; r < weighted.cols; ++r)
        weighted(i, r) *= residual ? -doubled[r] : doubled[r];
    }
    by_omega[k] =
        product(weighted, take_rows(residual ? view.rest : view.logs, rows), geometry->workers);
  });
  if (rank > 0) result.omegas = std::move(by_omega[0]);
  for (Index k = 1; k < count; ++k) {
    if (variant == Variant::smng) {
      add_to(result.omegas, by_omega[k]);
    } else {
      append_rows(result.omegas, by_omega[k]);
    }
  }
  return result;
}

}  // namespace uncrease::detail
