// Growing Neural Gas (Fritzke, 1995). In the original, edges age only when an end is the nearest
// node, so nodes that the data has left stay for ever. Here long-idle nodes are removed too.
#include "prototypes/gases/growing_gas.hpp"

#include <cmath>
#include <map>
#include <utility>

#include "graph/components.hpp"
#include "numeric/arrays.hpp"
#include "prototypes/clusters/tree.hpp"
#include "prototypes/engine/assignment.hpp"
#include "prototypes/engine/edges.hpp"
#include "prototypes/engine/stages.hpp"
#include "prototypes/engine/training.hpp"
#include "search/cache/winners.hpp"
#include "uncrease/neural_gas.hpp"

namespace uncrease {
namespace detail {
namespace {

// A chunk needs this many rows of an earlier cluster to estimate its density and judge it again.
constexpr Index kMinClusterRows = 32;
constexpr Index kRowsPerNode = 5;  // with fewer, edges are rarely renewed and the graph splits

void check_growing_options(const GrowingOptions& options) {
  check_range("max_nodes", options.max_nodes, 2);
  check_rate("lr_winner", options.lr_winner);
  if (options.lr_neighbor != 0) check_rate("lr_neighbor", options.lr_neighbor);
  check_range("max_age", options.max_age, 1);
  check_range("insert_interval", options.insert_interval, 1);
  check_rate("error_decay", options.error_decay);
}

// The graph needs time to grow, and then to settle. Each pass over more rows settles it further, so
// fewer are needed. With this many, the error is within its own noise of that after 100 epochs.
Index default_epochs(const GrowingOptions& options, const Rows& rows) {
  const auto n = static_cast<double>(size_of(rows.counted()));
  const double growing =
      static_cast<double>(options.max_nodes) * static_cast<double>(options.insert_interval) / n;
  const double settling = kMostEpochs * std::sqrt(kSmallRows / n);
  return static_cast<Index>(std::min<double>(std::ceil(growing + settling), kMostEpochs));
}

// On wide rows, only the last epochs see all columns. They are as many as a node needs to cover all
// but 1% of the way from the leading axes to its rows.
Index projected_epochs(const GrowingOptions& options, const Rows& rows, Index epochs) {
  if (options.training.max_iter || options.init.rows > 0 || !is_wide(rows)) return 0;
  const double steps = 5 * static_cast<double>(options.max_nodes) / options.lr_winner;
  const double last = std::ceil(steps / static_cast<double>(size_of(rows.counted())));
  return static_cast<Index>(std::max(static_cast<double>(epochs) - last, 0.0));
}

class GrowingGas final : public Learner {
 public:
  GrowingGas(const GrowingModel& model, MatrixView encoded, const Rows& rows,
             const GrowingOptions& options, Epochs epochs)
      : model_(model),
        rows_(rows),
        metric_(&rows.metric()),
        options_(options),
        epochs_(std::move(epochs)),
        least_(rows.workers.kernels<StepKernels>().least),
        points_(metric_->arrange(encoded)),
        nodes_(points_.size()),
        errors_(model.errors),
        steps_(model.steps) {
    const Index counted = size_of(rows.counted());
    model_.rows_seen += counted;
    // Long enough to keep a node that is nearest to one row per pass, or to an average share.
    patience_ = std::max(2 * counted, options.max_age * options.max_nodes);
    most_nodes_ = std::min(options.max_nodes, model_.rows_seen / kRowsPerNode);
    const Index count = points_.size();
    check_range("max_nodes", options.max_nodes, count);
    for (Index k = 0; k < count; ++k)
      nodes_[k] = {{}, 0, steps_ - model.idle_steps[k], model.node_clusters[k]};
    Index e = 0;
    for (const auto& [a, b] : edge_set(model.edges, count)) link(a, b, model.ages[e++]);
  }

  /// Runs so many of the first epochs on the leading axes.
  GrowingModel run(Index projected = 0) {
    projected_ = projected;
    if (projected > 0) {
      metric_ = &projection_.emplace(rows_).rows.metric();
      points_ = metric_->arrange(projection_->axes.coordinates(points_.matrix(), rows_.workers));
    }
    model_.loss_history = epochs_.run(*this);
    return std::move(model_);
  }

  double train(Index epoch) override {
    if (epoch == projected_) lift();
    const double loss = epochs_.online(epoch, projection_ ? projection_->rows : rows_,
                                       [this](Index, const double* row) { return step(row); });
    return projection_ ? rows_.boundary.loss(loss + projection_->axes.residual) : loss;
  }

  double step(const double* sample) {
    rdists_.resize(padded(points_.size()));
    metric_->rdists(sample, points_, rdists_.data());
    const Index winner = least_(rdists_.data(), points_.size());
    const double rdist = std::exchange(rdists_[winner], kInf);
    const Index second = least_(rdists_.data(), points_.size());

    ++nodes_[winner].wins;  // this ages all of its edges
    nodes_[winner].last_active = nodes_[second].last_active = ++steps_;
    errors_[winner] += rdist;
    rates_.resize(rdists_.size());
    set_rates(winner, options_.lr_winner, options_.lr_neighbor);
    metric_->pull(points_, sample, rates_.data());
    set_rates(winner, 0, 0);

    link(winner, second, 0);
    drop_old_edges(winner);
    if (steps_ % options_.insert_interval == 0) {
      drop_idle_nodes();
      if (points_.size() < most_nodes_) insert();
    }
    const double kept = options_.error_decay;
    for (double& error : errors_) error *= kept;
    return rdist;
  }

  double finish() override {
    lift();
    GrowingModel& model = model_;
    model.prototypes = rows_.boundary.decode(points_.matrix());
    const Matrix encoded = encode_prototypes(model.prototypes, rows_);
    const Neighbors found = WinnerSearch(rows_, encoded.rows).winners(encoded, {}).measured(rows_);
    model.labels = labels_of(found);
    model.errors = errors_;
    model.steps = steps_;
    model.idle_steps.clear();
    model.ages.clear();
    EdgeSet edges;
    for (Node a = 0; a < points_.size(); ++a) {
      model.idle_steps.push_back(steps_ - nodes_[a].last_active);
      for (const Edge& edge : nodes_[a].edges) {
        if (edge.other < a) continue;
        edges.emplace(a, edge.other);
        model.ages.push_back(age(a, edge));
      }
    }
    model.edges = edge_table(edges);
    model.node_clusters = cut_tree(build_tree(encoded, rows_, Linkage::graph));
    if (epochs_.resumes()) keep_unseen_clusters(model);
    return rows_.boundary.loss(rows_.mean(least_rdists(found)));
  }

 private:
  struct Edge {
    Node other;
    Index born;  // the sum of both ends' `wins` when the edge's age was 0
  };
  struct GasNode {
    std::vector<Edge> edges;  // ascending
    Index wins = 0;           // how often it was the nearest node
    Index last_active = 0;
    Index cluster = 0;  // its cluster before this call
  };

  // Brings the nodes from the leading axes back to all columns, unless they are there.
  void lift() {
    if (!projection_) return;
    metric_ = &rows_.metric();
    points_ = metric_->arrange(projection_->axes.lifted(points_.matrix(), rows_));
    projection_.reset();
  }

  // Keeps each earlier cluster with too few rows in this chunk, as far as edges connect it.
  void keep_unseen_clusters(GrowingModel& model) const {
    std::map<Index, Index> seen;
    for (const Index row : rows_.counted()) ++seen[nodes_[model.labels[row]].cluster];
    Components components(points_.size());
    std::map<Index, Node> firsts;
    for (Node k = 0; k < points_.size(); ++k) {
      if (seen[nodes_[k].cluster] >= kMinClusterRows) {
        components.join(firsts.try_emplace(model.node_clusters[k], k).first->second, k);
        continue;
      }
      for (const Edge& edge : nodes_[k].edges) {
        if (nodes_[edge.other].cluster == nodes_[k].cluster) components.join(k, edge.other);
      }
    }
    const std::vector<Node> clusters = components.labels();
    model.node_clusters.assign(clusters.begin(), clusters.end());
  }

  void set_rates(Index winner, double own, double of_neighbors) {
    rates_[winner] = own;
    for (const Edge& edge : nodes_[winner].edges) rates_[edge.other] = of_neighbors;
  }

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

  // Inserts a node halfway between the node of highest error and its highest-error neighbour.
  void insert() {
    const Index worst = std::max_element(errors_.begin(), errors_.end()) - errors_.begin();
    if (errors_[worst] == 0) return;
    Index partner = nodes_[worst].edges[0].other;
    for (const Edge& edge : nodes_[worst].edges) {
      if (errors_[edge.other] > errors_[partner]) partner = edge.other;
    }
    const Index added = points_.size();
    points_.append(points_.take({worst}).row(0));
    Vector halfway(padded(points_.size()));
    halfway[added] = 0.5;
    metric_->pull(points_, points_.take({partner}).row(0), halfway.data());
    nodes_.push_back({{}, 0, steps_, nodes_[worst].cluster});
    errors_[worst] /= 2;
    errors_[partner] /= 2;
    errors_.push_back(errors_[worst]);
    unlink(worst, partner);
    link(worst, added, 0);
    link(partner, added, 0);
  }

  GrowingModel model_;
  const Rows& rows_;
  const Metric* metric_;  // of the rows or of their projection
  const GrowingOptions& options_;
  Epochs epochs_;
  Index projected_ = 0;
  std::optional<Projection> projection_;
  Index patience_ = 0;
  Index most_nodes_ = 0;
  decltype(StepKernels::least) least_;
  PackedPoints points_;
  std::vector<GasNode> nodes_;
  Vector errors_;
  Index steps_;
  Vector rdists_;
  Vector rates_;  // zeros between steps
};

}  // namespace

void check_growing_model(const GrowingModel& model) {
  constexpr Index kMostSteps = Index{1} << 62;  // with room to count further
  const Index count = model.prototypes.rows;
  check_positive("scale", model.scale);
  check_range("len(prototypes)", count, 2);
  check_range("len(node_clusters)", size_of(model.node_clusters), count, count);
  check_indices("node_clusters", model.node_clusters, count);
  check_range("len(errors)", size_of(model.errors), count, count);
  check_range("len(idle_steps)", size_of(model.idle_steps), count, count);
  check_range("len(ages)", size_of(model.ages), model.edges.rows, model.edges.rows);
  for (const Index steps : {model.steps, model.rows_seen})
    check_range("a count of steps", steps, 0, kMostSteps);
  check_indices("ages", model.ages, kMostSteps);
  check_indices("idle_steps", model.idle_steps, model.steps + 1);
  if (!are_magnitudes(model.errors)) refuse("errors must be finite, and not negative");
}

}  // namespace detail

using namespace detail;

GrowingModel growing_gas_fit(SampleView X, const GrowingOptions& options,
                             const Execution& execution) {
  check_growing_options(options);
  Workers workers(execution);
  const Rows rows = training_rows(X, options.init, options.space, workers);
  const Matrix encoded = options.init.rows > 0
                             ? encode_prototypes(options.init, rows)
                             : random_start(rows, 2, options.training.random_seed);
  check_range("len(init)", encoded.rows, 2, options.max_nodes);
  EdgeSet chain;
  for (Index k = 1; k < encoded.rows; ++k) chain.emplace(k - 1, k);
  GrowingModel model;
  model.space = options.space;
  model.edges = edge_table(chain);
  model.ages.resize(encoded.rows - 1);
  model.node_clusters.resize(encoded.rows);
  model.errors.resize(encoded.rows);
  model.idle_steps.resize(encoded.rows);
  model.scale = rows.boundary.scale;
  const Index epochs = options.training.max_iter.value_or(default_epochs(options, rows));
  return GrowingGas(model, encoded, rows, options, {options.training, epochs, workers})
      .run(projected_epochs(options, rows, epochs));
}

GrowingModel growing_gas_resume(const GrowingModel& model, SampleView X,
                                const GrowingOptions& options, const Execution& execution) {
  check_growing_options(options);
  Workers workers(execution);
  check_same_space(model, options.space);
  Rows rows = training_rows(X, model.prototypes, model.space, workers, true);
  check_growing_model(model);
  prototype_rows("prototypes", model.prototypes, model.space, workers).rescale(model.scale);
  rows.rescale(model.scale);
  const Epochs epochs(options.training, 1, workers, model.loss_history);
  return GrowingGas(model, encode_prototypes(model.prototypes, rows), rows, options, epochs).run();
}

}  // namespace uncrease
