// Who wins a sample, and who else learns from it: by rank, by Kohonen's rule, or by Heskes's.
#pragma once

#include "prototypes/engine/neighborhood.hpp"
#include "prototypes/engine/ranking.hpp"
#include "prototypes/engine/winners.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

struct Response {
  Node winner;
  Node second;  ///< the runner-up where the rule ranks and was asked for it, else the winner
  double loss;
};

/// A coupling at one width.
class Rule {
 public:
  Rule() = default;
  virtual ~Rule() = default;
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  Rule(Rule&&) = delete;
  Rule& operator=(Rule&&) = delete;

  /// Turns the samples' keys, in rows of whole panels, into what the prototypes compete by.
  virtual void to_costs(Matrix& /*keys*/, MatrixView /*samples*/) const {}
  /// Writes factor times h for each prototype to `shares`. `ranking` is the caller's scratch.
  virtual Response respond(double* costs, double factor, double* shares,
                           Ranking& ranking) const = 0;
};

/// The winner alone decides who learns, so rows can be added up by winner and spread later.
class Kohonen : public Rule {
 public:
  Kohonen(const Grid& grid, double sigma, Workers& workers)
      : neighborhood_(grid, sigma), workers_(workers) {}

  Response respond(double* costs, double factor, double* shares, Ranking& ranking) const override;
  [[nodiscard]] virtual Neighbors winners(MatrixView frames, const WinnerSearch& search) const;
  [[nodiscard]] Matrix spread(MatrixView by_winner) const;

 protected:
  Neighborhood neighborhood_;
  Workers& workers_;
  Vector totals_;  // what each winner's h is divided by; none if that is 1
};

void check_rule(Coupling::Rule rule, const MetricTraits& metric);
void check_coupling(const Coupling& coupling, MatrixView frames, const MetricTraits& metric);

std::unique_ptr<Rule> make_rule(const Coupling& coupling, Index count, bool with_second,
                                Workers& workers);
std::unique_ptr<Kohonen> lattice_rule(const Coupling& coupling, Workers& workers);

}  // namespace uncrease::detail
