// The rules that choose a best-matching unit and the neighbourhood weights h for a sample.
#pragma once

#include "prototypes/engine/neighborhood.hpp"
#include "prototypes/engine/ranking.hpp"
#include "search/cache/winners.hpp"
#include "uncrease/epoch.hpp"

namespace uncrease::detail {

struct Response {
  Node winner;
  Node second;  ///< the runner-up if the rank rule was asked for it, otherwise the winner
  double loss;
};

/// A coupling at one fixed neighbourhood width.
class Rule {
 public:
  Rule() = default;
  virtual ~Rule() = default;
  Rule(const Rule&) = delete;
  Rule& operator=(const Rule&) = delete;
  Rule(Rule&&) = delete;
  Rule& operator=(Rule&&) = delete;

  /// Converts reduced distances (rows padded to whole panels) to the costs that pick the winner.
  virtual void to_costs(Matrix& /*rdists*/, MatrixView /*samples*/) const {}
  /// Writes factor times h for each prototype to `shares`. `ranking` is the caller's scratch.
  virtual Response respond(double* costs, double factor, double* shares,
                           Ranking& ranking) const = 0;
};

/// A rule whose weights depend only on the winner. Rows can thus be summed per winner and spread
/// over the neighbourhood later. In this base class only the winner learns, as in k-means.
class ByWinner : public Rule {
 public:
  Response respond(double* costs, double factor, double* shares, Ranking& ranking) const final;
  [[nodiscard]] virtual Winners winners(MatrixView prototypes, const WinnerSearch& search) const;
  [[nodiscard]] virtual Matrix spread(MatrixView by_winner) const;

 private:
  virtual void winner_shares(Node winner, double factor, Index count, double* shares) const;
};

void check_rule(Coupling::Rule rule, const MetricTraits& metric);
void check_coupling(const Coupling& coupling, MatrixView prototypes, const MetricTraits& metric);

std::unique_ptr<Rule> make_rule(const Coupling& coupling, Index count, bool with_second,
                                Workers& workers);
std::unique_ptr<ByWinner> winner_rule(const Coupling& coupling, Workers& workers);

}  // namespace uncrease::detail
