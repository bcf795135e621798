#include "prototypes/engine/coupling.hpp"

#include "numeric/arrays.hpp"
#include "numeric/checks.hpp"
#include "prototypes/engine/lattice.hpp"
#include "prototypes/engine/schedule.hpp"

namespace uncrease::detail {
namespace {

class ByRank final : public Rule {
 public:
  ByRank(double width, Index count, bool with_second)
      : weights_(rank_weights(width, count)),
        count_(count),
        second_(with_second && count > 1 ? 1 : 0) {}

  Response respond(double* costs, double factor, double* shares, Ranking& ranking) const override {
    const Node* order = ranking.sort(costs, std::max(size_of(weights_), second_ + 1));
    if (size_of(weights_) < count_) std::fill_n(shares, count_, 0.0);
    double loss = 0;
    for (Index rank = 0; rank < size_of(weights_); ++rank) {
      loss += weights_[rank] * costs[order[rank]];
      shares[order[rank]] = weights_[rank] * factor;
    }
    return {order[0], order[second_], loss};
  }

 private:
  Vector weights_;
  Index count_;
  Index second_;
};

class Kohonen : public ByWinner {
 public:
  Kohonen(const Grid& grid, double sigma, Workers& workers)
      : neighborhood_(grid, sigma), workers_(workers) {}

  [[nodiscard]] Matrix spread(MatrixView by_winner) const override {
    if (totals_.empty()) return neighborhood_.smooth(by_winner, workers_);
    Matrix shared = copy_of(by_winner);
    for (Index unit = 0; unit < shared.rows; ++unit) {
      for (Index c = 0; c < shared.cols; ++c) shared(unit, c) /= totals_[unit];
    }
    return neighborhood_.smooth(shared, workers_);
  }

 protected:
  Neighborhood neighborhood_;
  Workers& workers_;
  Vector totals_;  // the divisor of each winner's h; empty means 1

 private:
  void winner_shares(Node winner, double factor, Index /*count*/, double* shares) const override {
    neighborhood_.fill(winner, totals_.empty() ? factor : factor / totals_[winner], shares);
  }
};

// Heskes's rule: a unit's cost is the neighbourhood-weighted mean of the reduced distances.
class Heskes final : public Kohonen {
 public:
  Heskes(const Grid& grid, double sigma, Workers& workers) : Kohonen(grid, sigma, workers) {
    totals_ =
        neighborhood_.smooth({Vector(grid.units(), 1).data(), grid.units(), 1}, workers).values;
  }

  void to_costs(Matrix& rdists, MatrixView samples) const override {
    const Index units = size_of(totals_);
    const Matrix sums = neighborhood_.smooth(row_range(transposed(rdists), 0, units), workers_);
    for (Index r = 0; r < rdists.rows; ++r) {
      // With missing values, count only the observed fraction, which is what a step lowers.
      const Index cells = samples.cols - count_missing(samples.row(r), samples.cols);
      const double observed = static_cast<double>(cells) / static_cast<double>(samples.cols);
      for (Index unit = 0; unit < units; ++unit)
        rdists(r, unit) = sums(unit, r) / totals_[unit] * observed;
    }
  }

  [[nodiscard]] Winners winners(MatrixView prototypes, const WinnerSearch& search) const override {
    const NeighborhoodMoments moments = neighborhood_.moments(prototypes, workers_);
    return search.winners(moments.means, moments.variances,
                          [&](const Rows& rows) { return least_costs(prototypes, rows); });
  }

 private:
  [[nodiscard]] Neighbors least_costs(MatrixView prototypes, const Rows& rows) const {
    const PackedPoints arranged = rows.metric().arrange(prototypes);
    const auto least = workers_.kernels<StepKernels>().least;
    Neighbors found(rows.size(), 1);
    workers_.for_ranges(rows.size(), kPanel, [&](Index first, Index last, Index) {
      Vector scratch;
      const MatrixView samples = rows.read(first, last, scratch);
      Matrix costs(samples.rows, padded(prototypes.rows));
      rows.metric().all_rdists(samples, arranged, costs);
      to_costs(costs, samples);
      for (Index r = 0; r < samples.rows; ++r) {
        found.indices[first + r] = static_cast<Node>(least(costs.row(r), prototypes.rows));
        found.rdists[first + r] = costs(r, found.indices[first + r]);
      }
    });
    return found;
  }
};

}  // namespace

Response ByWinner::respond(double* costs, double factor, double* shares, Ranking& ranking) const {
  const Node winner = ranking.sort(costs, 1)[0];
  winner_shares(winner, factor, ranking.size(), shares);
  return {winner, winner, costs[winner]};
}

void ByWinner::winner_shares(Node winner, double factor, Index count, double* shares) const {
  std::fill_n(shares, count, 0.0);
  shares[winner] = factor;
}

Winners ByWinner::winners(MatrixView prototypes, const WinnerSearch& search) const {
  return search.winners(prototypes, {});
}

Matrix ByWinner::spread(MatrixView by_winner) const { return copy_of(by_winner); }

void check_rule(Coupling::Rule rule, const MetricTraits& metric) {
  if (rule == Coupling::Rule::heskes && !metric.euclidean_rdists) {
    refuse("a Heskes map needs the Euclidean or the cosine metric, since only there does a step to",
           " the mean lower its energy; use a Kohonen map");
  }
}

void check_coupling(const Coupling& coupling, MatrixView prototypes, const MetricTraits& metric) {
  check_positive("width", coupling.width);
  check_rule(coupling.rule, metric);
  if (coupling.rule == Coupling::Rule::kohonen || coupling.rule == Coupling::Rule::heskes)
    check_grid(coupling.grid, prototypes);
}

std::unique_ptr<Rule> make_rule(const Coupling& coupling, Index count, bool with_second,
                                Workers& workers) {
  if (coupling.rule != Coupling::Rule::rank) return winner_rule(coupling, workers);
  return std::make_unique<ByRank>(coupling.width, count, with_second);
}

std::unique_ptr<ByWinner> winner_rule(const Coupling& coupling, Workers& workers) {
  if (coupling.rule == Coupling::Rule::nearest) return std::make_unique<ByWinner>();
  if (coupling.rule == Coupling::Rule::heskes) {
    return std::make_unique<Heskes>(coupling.grid, coupling.width, workers);
  }
  return std::make_unique<Kohonen>(coupling.grid, coupling.width, workers);
}

}  // namespace uncrease::detail
