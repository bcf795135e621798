#include "prototypes/classifiers/start.hpp"

#include <cmath>

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "numeric/random.hpp"
#include "numeric/scaling.hpp"
#include "numeric/small_matrices.hpp"
#include "numeric/sums.hpp"
#include "prototypes/classifiers/loss.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/sample.hpp"
#include "prototypes/gases/neural_gas.hpp"

namespace uncrease::detail {
namespace {

constexpr Index kStartEpochs = 10;  // of Neural Gas per class; training refines the result
// A class's only prototype goes to its mean, which a batch step nearly reaches even on a manifold.
constexpr Index kEpochsForMean = 2;
// By default Omega has at most this many rows. More are no more accurate on images, and far slower.
constexpr Index kMostRank = 64;
constexpr Index kDirectionRows = 1024;  // from which the principal directions are estimated
constexpr std::uint64_t kOmegaStream = std::uint64_t{1} << 62U;  // a stream that no epoch uses

// Turns orthonormal rows towards the leading principal directions of the samples, as seen from the
// first prototype, by two steps of subspace iteration. Adding the rows keeps them independent.
Matrix principal_directions(Matrix directions, const Rows& rows, const Classifier& model) {
  const Rows sample = spread_sample(rows, kDirectionRows);
  const Matrix base = encode_prototypes(row_range(model.prototypes, 0, 1), rows);
  Matrix logs = geometry_for(model.space, rows.source.cols, rows.workers)
                    ->logs({base, sample.take(first_indices(sample.size()))});
  logs = scaled_copy(logs, unit_scale(largest_magnitude(logs.row(0), logs.rows * logs.cols)));
  for (int step = 0; step < 2; ++step) {
    const Matrix projected = product(logs, transposed(directions), rows.workers);
    add_to(directions, cross_product(projected, logs, rows.workers));
    directions = orthonormal_rows(directions);
  }
  return directions;
}

Index rank_of(const ClassifierOptions& options, Index size) {
  const bool subspace = options.variant == Variant::stng;
  if (subspace && size == 1)
    refuse("with n_features=1, no coordinate is left beside a subspace to measure by");
  const Index rank = options.rank.value_or(subspace ? 1 : std::min(size, kMostRank));
  check_range(subspace ? "subspace_dim" : "latent_dim", rank, 1, subspace ? size - 1 : size);
  return rank;
}

Matrix starting_omegas(const ClassifierOptions& options, const Rows& rows, const Classifier& model,
                       Index rank, Index size) {
  Matrix omegas(0, size);
  if (rank == 0) return omegas;
  const Vector draws = random_normal(options.training.random_seed, kOmegaStream, rank * size);
  Matrix first = rank == size ? identity(size) : orthonormal_rows({draws.data(), rank, size});
  if (rank < size && !options.rank && options.variant != Variant::stng)
    first = principal_directions(std::move(first), rows, model);
  for (Index i = 0; i < count_omegas(options.variant, model.prototypes.rows); ++i)
    append_rows(omegas, first);
  normalise_omegas(omegas, options.variant, rank);
  return omegas;
}

// Returns the number of classes.
Index check_labels(const Indices& labels, Index rows) {
  if (size_of(labels) != rows)
    refuse("X has ", rows, " samples, but there are ", labels.size(), " labels");
  check_indices("labels", labels, rows);
  const Index classes = *std::max_element(labels.begin(), labels.end()) + 1;
  if (classes < 2) refuse("the labels hold only one class, and a classifier needs at least two");
  return classes;
}

Indices prototype_counts(const ClassifierOptions& options, Index classes) {
  Indices counts =
      options.counts_by_class.value_or(Indices(classes, options.n_prototypes_per_class));
  if (size_of(counts) != classes) {
    refuse("n_prototypes_per_class has ", counts.size(), " entries for ", classes, " classes");
  }
  for (const Index count : counts) check_range("n_prototypes_per_class", count, 1);
  return counts;
}

// Runs a short batch Neural Gas per class. Returns the root mean squared quantization error.
double place_prototypes(Classifier& model, const Rows& rows, const Indices& labels,
                        const Indices& counts, const Training& training) {
  GasOptions options;
  options.algorithm = Algorithm::batch;
  std::vector<Indices> members(model.n_classes);
  for (Index r = 0; r < rows.size(); ++r) members[labels[r]].push_back(r);
  double squares = 0;
  Indices& owners = model.prototype_labels.emplace();
  for (Index label = 0; label < model.n_classes; ++label) {
    if (members[label].empty()) refuse("no sample has the label ", label);
    const Rows own = rows.subset(members[label]);
    options.n_prototypes = counts[label];
    const bool brief = counts[label] == 1 && !training.max_iter;
    options.training = {brief ? kEpochsForMean : kStartEpochs, training.random_seed, {}};
    options.relocate = counts[label] > 1;  // a single prototype cannot be relocated
    const auto gas = gas_learner(own, options);
    gas->epochs.run(*gas);
    append_rows(model.prototypes, gas->outcome.prototypes);
    owners.resize(model.prototypes.rows, label);
    squares += gas->outcome.mean_rdist * static_cast<double>(own.size());
  }
  return std::sqrt(squares / static_cast<double>(rows.size()));
}

}  // namespace

void normalise_omegas(Matrix& omegas, Variant variant, Index rank) {
  for (Index first = 0; first < omegas.rows; first += rank) {
    double* omega = omegas.row(first);
    if (variant == Variant::stng) {
      const Matrix basis = orthonormal_rows(row_range(omegas, first, first + rank));
      std::copy(basis.values.begin(), basis.values.end(), omega);
    } else {
      const double norm = std::sqrt(squared_norm(omega, rank * omegas.cols));
      for (Index i = 0; i < rank * omegas.cols; ++i) omega[i] /= norm;
    }
  }
}

Start start_classifier(const Rows& rows, const Indices& labels, const ClassifierOptions& options) {
  const Index size =
      geometry_for(options.space, rows.source.cols, rows.workers)->shape.tangent_size;
  const Index classes = check_labels(labels, rows.size());
  const Indices counts = prototype_counts(options, classes);
  const auto most = static_cast<double>(*std::max_element(counts.begin(), counts.end()));
  Start start{
      {options.space, options.variant, classes, Matrix(0, rows.source.cols)},
      widths("gamma_init", options.gamma_init, most / 2, "gamma_final", options.gamma_final)};
  const Index rank = options.variant == Variant::srng ? 0 : rank_of(options, size);
  start.spread = place_prototypes(start.model, rows, labels, counts, options.training);
  start.model.omegas = starting_omegas(options, rows, start.model, rank, size);
  return start;
}

}  // namespace uncrease::detail
