// Growing Neural Gas (Fritzke, 1995). There, edges age only when an end wins, so nodes that the
// data has left would stay for ever. Here a node also goes once it has been idle for long.
#include <utility>

#include "graph/components.hpp"
#include "prototypes/assignment.hpp"
#include "prototypes/edges.hpp"
#include "prototypes/training.hpp"
#include "spaces/movable_points.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease {
namespace detail {
namespace {

void check_growing_options(const GrowingOptions& options) {
  check_range("max_nodes", options.max_nodes, 2);
  check_rate("lr_winner", options.lr_winner);
  if (options.lr_neighbor != 0) check_rate("lr_neighbor", options.lr_neighbor);
  check_range("max_age", options.max_age, 1);
  check_range("insert_interval", options.insert_interval, 1);
  check_rate("error_decay", options.error_decay);
}

class GrowingGas {
 public:
  GrowingGas(const GrowingModel& model, const GrowingOptions& options, Index rows, Workers& workers)
      : options_(options),
        // Long enough that a node which serves one row per pass, or a fair share, always stays.
        patience_(std::max(2 * rows, options.max_age * options.max_nodes)),
        // With fewer rows a node, too few samples witness the edges, and clusters fall apart.
        most_nodes_(std::min(options.max_nodes, model.rows_seen / 5)),
        least_(workers.kernels<StepKernels>().least),
        points_(scaled_copy(model.prototypes, model.scale), workers),
        nodes_(points_.size()),
        errors_(model.errors),
        steps_(model.steps) {
    const Index count = points_.size();
    check_range("len(prototypes)", count, 2);
    check_range("max_nodes", options.max_nodes, count);
    check_range("len(errors)", size_of(errors_), count, count);
    check_range("len(idle_steps)", size_of(model.idle_steps), count, count);
    check_range("len(ages)", size_of(model.ages), model.edges.rows, model.edges.rows);
    for (Index k = 0; k < count; ++k) nodes_[k].last_active = steps_ - model.idle_steps[k];
    Index e = 0;
    for (const auto& [a, b] : edge_set(model.edges, count)) link(a, b, model.ages[e++]);
  }

  double step(const double* sample) {
    keys_.resize(padded(points_.size()));
    points_.squared_distances(sample, keys_.data());
    const Index winner = least_(keys_.data(), points_.size());
    const double square = std::exchange(keys_[winner], kFar);
    const Index second = least_(keys_.data(), points_.size());

    ++nodes_[winner].wins;  // which ages all of its edges
    nodes_[winner].last_active = nodes_[second].last_active = ++steps_;
    errors_[winner] += square;
    moving_.assign(1, static_cast<Node>(winner));
    for (const Edge& edge : nodes_[winner].edges) moving_.push_back(edge.other);
    rates_.assign(moving_.size(), options_.lr_neighbor);
    rates_[0] = options_.lr_winner;
    points_.pull(sample, moving_.data(), rates_);

    link(winner, second, 0);
    drop_old_edges(winner);
    if (steps_ % options_.insert_interval == 0) {
      drop_idle_nodes();
      if (points_.size() < most_nodes_) insert();
    }
    const double kept = options_.error_decay;
    for (double& error : errors_) error *= kept;
    return square;
  }

  // In scaled units, and without the labels.
  void write(GrowingModel& model) const {
    model.prototypes = points_.points();
    model.errors = errors_;
    model.steps = steps_;
    model.idle_steps.clear();
    model.ages.clear();
    EdgeSet edges;
    Components components(points_.size());
    for (Node a = 0; a < points_.size(); ++a) {
      model.idle_steps.push_back(steps_ - nodes_[a].last_active);
      for (const Edge& edge : nodes_[a].edges) {
        if (edge.other < a) continue;
        edges.emplace(a, edge.other);
        model.ages.push_back(age(a, edge));
        components.join(a, edge.other);
      }
    }
    model.edges = edge_table(edges);
    const std::vector<Node> clusters = components.labels();
    model.node_clusters.assign(clusters.begin(), clusters.end());
  }

 private:
  struct Edge {
    Node other;
    Index born;  // the wins of both ends when its age was 0
  };
  struct GasNode {
    std::vector<Edge> edges;  // ascending
    Index wins = 0;
    Index last_active = 0;
  };

  [[nodiscard]] Index age(Index node, const Edge& edge) const {
    return nodes_[node].wins + nodes_[edge.other].wins - edge.born;
  }

  auto place(Index node, Index other) {
    auto& edges = nodes_[node].edges;
    return std::find_if(edges.begin(), edges.end(),
                        [=](const Edge& e) { return e.other >= other; });
  }

  void link(Index a, Index b, Index starting_age) {
    const Index born = nodes_[a].wins + nodes_[b].wins - starting_age;
    for (const auto& [node, other] : {std::pair(a, b), std::pair(b, a)}) {
      const auto at = place(node, other);
      if (at != nodes_[node].edges.end() && at->other == other) {
        at->born = born;
      } else {
        nodes_[node].edges.insert(at, {static_cast<Node>(other), born});
      }
    }
  }

  void unlink(Index a, Index b) {
    nodes_[a].edges.erase(place(a, b));
    nodes_[b].edges.erase(place(b, a));
  }

  void drop_old_edges(Index winner) {
    bool dropped = false;
    for (Index e = size_of(nodes_[winner].edges) - 1; e >= 0; --e) {
      const Edge edge = nodes_[winner].edges[e];
      if (age(winner, edge) <= options_.max_age) continue;
      unlink(winner, edge.other);
      dropped = true;
    }
    if (dropped) drop_lone_nodes();
  }

  void drop_idle_nodes() {
    for (Index k = 0; k < points_.size(); ++k) {
      if (steps_ - nodes_[k].last_active <= patience_) continue;
      while (!nodes_[k].edges.empty()) unlink(k, nodes_[k].edges.back().other);
    }
    drop_lone_nodes();
  }

  void drop_lone_nodes() {
    for (Index k = points_.size() - 1; k >= 0; --k) {
      if (!nodes_[k].edges.empty()) continue;
      points_.erase(k);
      errors_.erase(errors_.begin() + k);
      nodes_.erase(nodes_.begin() + k);
      for (GasNode& node : nodes_) {
        for (Edge& edge : node.edges) edge.other -= edge.other > k ? 1 : 0;
      }
    }
  }

  // Halfway between the node of highest error and its worst neighbour.
  void insert() {
    const Index worst = std::max_element(errors_.begin(), errors_.end()) - errors_.begin();
    if (errors_[worst] == 0) return;
    Index partner = nodes_[worst].edges[0].other;
    for (const Edge& edge : nodes_[worst].edges) {
      if (errors_[edge.other] > errors_[partner]) partner = edge.other;
    }
    Vector middle = points_.point(worst);
    add_to(middle, points_.point(partner));
    for (double& value : middle) value /= 2;
    const Index added = points_.size();
    points_.append(middle.data());
    nodes_.push_back({{}, 0, steps_});
    errors_[worst] /= 2;
    errors_[partner] /= 2;
    errors_.push_back(errors_[worst]);
    unlink(worst, partner);
    link(worst, added, 0);
    link(partner, added, 0);
  }

  const GrowingOptions& options_;
  Index patience_;
  Index most_nodes_;
  decltype(StepKernels::least) least_;
  FlatPrototypes points_;
  std::vector<GasNode> nodes_;
  Vector errors_;
  Index steps_;
  Vector keys_;
  std::vector<Node> moving_;
  Vector rates_;
};

GrowingModel train_growing_gas(GrowingModel model, bool resumed, const ScaledRows& rows,
                               const GrowingOptions& options, Workers& workers) {
  Epochs epochs(options.training, resumed ? &model.loss_history : nullptr, rows.scale, workers);
  model.rows_seen += rows.rows();
  GrowingGas gas(model, options, rows.rows(), workers);
  const auto train = [&](Index epoch) {
    return epochs.online(epoch, rows, [&](Index, MatrixView row) { return gas.step(row.data); });
  };
  const auto finish = [&] {
    gas.write(model);
    const Neighbors found = nearest_of(model.prototypes, rows, 1, {}, workers);
    model.labels = labels_of(found);
    unscale(model.prototypes.values, rows.scale);
    return mean_key(found);
  };
  model.loss_history = epochs.run(train, finish);
  return model;
}

}  // namespace
}  // namespace detail

GrowingModel growing_gas_fit(SampleView X, const GrowingOptions& options,
                             const Execution& execution) {
  detail::check_growing_options(options);
  detail::Workers workers(execution);
  const detail::ScaledRows rows = detail::training_rows(X, "init", options.init, {}, workers);
  GrowingModel model;
  model.scale = rows.scale;
  model.prototypes = options.init.rows > 0
                         ? options.init
                         : detail::starting_rows({X}, 2, options.training.random_seed);
  const Index count = model.prototypes.rows;
  detail::check_range("len(init)", count, 2, options.max_nodes);
  detail::EdgeSet chain;
  for (Index k = 1; k < count; ++k) chain.emplace(k - 1, k);
  model.edges = detail::edge_table(chain);
  model.ages.resize(count - 1);
  model.errors.resize(count);
  model.idle_steps.resize(count);
  return detail::train_growing_gas(std::move(model), false, rows, options, workers);
}

GrowingModel growing_gas_resume(const GrowingModel& model, SampleView X,
                                const GrowingOptions& options, const Execution& execution) {
  detail::check_growing_options(options);
  detail::Workers workers(execution);
  detail::check_positive("scale", model.scale);
  detail::check_reach("prototypes", detail::check_finite("prototypes", model.prototypes),
                      model.scale);
  detail::check_reach("X", detail::check_samples("X", X, {}, workers), model.scale);
  detail::check_columns("X", X, model.prototypes.cols);
  return detail::train_growing_gas(model, true, {X, model.scale}, options, workers);
}

}  // namespace uncrease
