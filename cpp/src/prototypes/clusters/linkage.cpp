#include "prototypes/clusters/linkage.hpp"

#include <map>
#include <set>
#include <utility>

#include "graph/components.hpp"
#include "numeric/arrays.hpp"

namespace uncrease::detail {
namespace {

// In rows. They let a prototype without rows join its nearest, and a link without witnesses be
// used.
constexpr double kLeastHits = 0.5;
constexpr double kLeastWitnesses = 0.1;

class Linkage {
 public:
  Linkage(MatrixView encoded, const Links& links, const std::vector<Node>& valleys,
          const Metric& metric)
      : centres_(copy_of(encoded)),
        masses_(links.hits),
        borders_(encoded.rows),
        valleys_(valleys),
        metric_(metric) {
    for (double& mass : masses_) mass += kLeastHits;
    for (Index e = 0; e < size_of(links.pairs); ++e) {
      if (e % 4096 == 0) Workers::poll_after(size_of(links.pairs));
      connect(links.pairs[e].first, links.pairs[e].second, links.witnesses[e] + kLeastWitnesses);
    }
  }

  // Joins the cheapest pair into the lower of the two, and returns it.
  std::pair<Node, Node> join() {
    const auto [crosses, cost, a, b] = *offers_.begin();
    std::map<Node, double> witnesses;
    for (const Node side : {a, b}) {
      for (const auto& [other, border] : std::exchange(borders_[side], {})) {
        offers_.erase(border.offer);
        borders_[other].erase(side);
        if (other != b) witnesses[other] += border.witnesses;
      }
    }
    masses_[a] += masses_[b];
    metric_.move(centres_.row(a), centres_.row(b), centres_.cols, masses_[b] / masses_[a]);
    for (const auto& [other, mass] : witnesses)
      connect(std::min(a, other), std::max(a, other), mass);
    return {a, b};
  }

 private:
  using Offer = std::tuple<bool, double, Node, Node>;
  struct Border {
    double witnesses;
    Offer offer;
  };

  void connect(Node a, Node b, double witnesses) {
    const double ward = masses_[a] * masses_[b] / (masses_[a] + masses_[b]);
    const double rdist =
        metric_.rdist(centres_.row(a), centres_.row(b), centres_.cols, centres_.cols);
    const Offer offer{valleys_[a] != valleys_[b], ward * rdist / std::sqrt(std::sqrt(witnesses)), a,
                      b};
    offers_.insert(offer);
    borders_[a][b] = borders_[b][a] = {witnesses, offer};
  }

  Matrix centres_;
  Vector masses_;
  std::vector<std::map<Node, Border>> borders_;
  std::set<Offer> offers_;
  const std::vector<Node>& valleys_;
  const Metric& metric_;
};

}  // namespace

std::vector<Node> join_to(Index wanted, MatrixView encoded, const Links& links,
                          const std::vector<Node>& valleys, const Rows& rows) {
  Linkage linkage(encoded, links, valleys, rows.metric());
  Components components(encoded.rows);
  while (components.count() > wanted) {
    rows.workers.poll();
    const auto [a, b] = linkage.join();
    components.join(a, b);
  }
  return components.labels();
}

}  // namespace uncrease::detail
