// Who wins a sample, and who else learns from it: by rank, by Kohonen's rule, or by Heskes's.
#pragma once

#include "prototypes/engine/neighborhood.hpp"
#include "prototypes/engine/ranking.hpp"
#include "search/cache/winners.hpp"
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
  virtual void to_costs(Matrix& /*rdists*/, MatrixView /*samples*/) const {}
  /// Writes factor times h for each prototype to `shares`. `ranking` is the caller's scratch.
  virtual Response respond(double* costs, double factor, double* shares,
                           Ranking& ranking) const = 0;
};

/// The winner decides who learns, so rows can be added up by winner and spread later. Here it
/// learns alone, as in k-means.
class ByWinner : public Rule {
 public:
  Response respond(double* costs, double factor, double* shares, Ranking& ranking) const final;
  [[nodiscard]] virtual Winners winners(MatrixView encoded, const WinnerSearch& search) const;
  [[nodiscard]] virtual Matrix spread(MatrixView by_winner) const;

 private:
  virtual void share_out(Node winner, double factor, Index count, double* shares) const;
};

void check_rule(Coupling::Rule rule, const MetricTraits& metric);
void check_coupling(const Coupling& coupling, MatrixView encoded, const MetricTraits& metric);

std::unique_ptr<Rule> make_rule(const Coupling& coupling, Index count, bool with_second,
                                Workers& workers);
std::unique_ptr<ByWinner> winner_rule(const Coupling& coupling, Workers& workers);

}  // namespace uncrease::detail
