#include "prototypes/clusters/cluster_count.hpp"

#include "numeric/elementary.hpp"

namespace uncrease::detail {
namespace {

// Evidence is roughly in standard errors. The tree puts its borders where rows happen to be sparse,
// so a chance valley has some. Each split must earn more than that.
constexpr double kSplitPrice = 0.6;
// With this price for splitting at all, under 1 in 100 data sets without clusters is split.
constexpr double kCutPrice = 2.5;
// In choosing among cuts, a jump counts only this share, so that one wide gap does not hide the
// splits below it.
constexpr double kJumpShare = 0.5;
// Any cut of evenly spread rows, even along a line, has a border of about this share of the number
// of neighbours. A lighter border is a bottleneck.
constexpr double kThinnestBorder = 0.08;
// Added to a border's weight, so that an empty border is finitely separated. It is about one edge.
constexpr double kLeastWeight = 0.1;

double split_evidence(const Borders& borders, Node a, Node b, Index k) {
  const Border border = borders.between(a, b);
  const double usual = kThinnestBorder * std::min({static_cast<double>(k), borders.totals[a].weight,
                                                   borders.totals[b].weight});
  const double bottleneck =
      portable_log(std::max(usual / (border.weight + kLeastWeight / 100), 1.0)) / 2;
  if (border.weight == 0) return bottleneck;
  // A valley counts by how much sparser it is than the sparser side, and by the rows along it.
  const auto mean = [](Border sum) { return sum.sparsity / sum.weight; };
  const double side = std::max(mean(borders.totals[a]), mean(borders.totals[b]));
  return bottleneck + std::max(mean(border) - side, 0.0) * std::sqrt(border.weight + 1);
}

}  // namespace

Index choose_count(Borders borders, const std::vector<Join>& joins, Index rows) {
  Vector splits;
  Vector separations;
  for (const auto& [cost, a, b] : joins) {
    splits.push_back(split_evidence(borders, a, b, neighbor_count(rows)));
    separations.push_back(borders.separation(a, b, borders.between(a, b).weight + kLeastWeight));
    borders.join(a, b);
  }
  Index chosen = 1;
  double best = -kInf;
  bool splits_at_all = false;
  double total = 0;
  // From the root down. A cut is only as separated as the weakest of its splits.
  double weakest = separations.back();
  for (Index at = size_of(joins) - 1, count = 2; at >= 0; --at, ++count) {
    total += splits[at] - kSplitPrice;
    const double next = at > 0 ? std::min(weakest, separations[at - 1]) : weakest;
    // Chance jumps shrink as clusters multiply, until the clusters have too few rows.
    const double jump = 4 * count * count <= std::max<Index>(rows, 64)
                            ? portable_log(weakest / next) * std::sqrt(static_cast<double>(count))
                            : 0;
    weakest = next;
    splits_at_all = splits_at_all || total + jump > kCutPrice;
    const double evidence = total + kJumpShare * jump;
    if (evidence > best) {
      chosen = count;
      best = evidence;
    }
  }
  return splits_at_all ? chosen : 1;
}

}  // namespace uncrease::detail
