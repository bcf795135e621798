#include "shape/survey.hpp"

#include "clusters/clustering.hpp"
#include "graph/copies.hpp"
#include "shape/arrangement.hpp"
#include "shape/branches.hpp"
#include "shape/coordinates.hpp"

namespace uncrease::detail::shape {
namespace {

using Name = Shape::Name;

// A loop counts if it is filled in at this many times the scale at which it closes. The holes that
// random sampling leaves in a sheet stay below that.
constexpr double kClearLoop = 2.15;
// Around a curve, chance loops are smaller, and noise shortens the life of the true ones.
constexpr double kCurveLoop = 1.9;
// Where the rows are too few or too noisy to show a dimension, a ring that nearly touches itself
// seems to have a second loop. There a loop must also have this share of the clearest one's ratio.
constexpr double kRivalLoop = 0.8;
// Noise and uneven density also split a curve or a surface at the usual resolution. Only the
// clusters that remain at this one can overrule a dimension.
constexpr double kFirmResolution = 0.1;

Loops loops_of(const Skeleton& skeleton, Index dimension, Workers& workers) {
  Loops loops{find_loops(skeleton.geodesics, workers), dimension == 1 ? kCurveLoop : kClearLoop};
  if (dimension == 0 && !loops.candidates.empty()) {
    const Loop& clearest = loops.candidates[0];
    loops.threshold = std::max(kClearLoop, kRivalLoop * (clearest.death / clearest.birth));
  }
  return loops;
}

Name name_of(Index dimension, Index n_loops, MatrixView geodesics, MatrixView paths) {
  if (dimension == 2 && n_loops < 3) {
    if (n_loops == 1) return Name::tube;
    if (has_edge(geodesics)) return n_loops == 0 ? Name::sheet : Name::loops;
    return n_loops == 0 ? Name::sphere : Name::torus;
  }
  if (n_loops > 0) return n_loops == 1 ? Name::ring : Name::loops;
  if (dimension > 1) return Name::solid;
  return grow_tree(paths, ends_of(paths).first).paths.size() > 1 ? Name::tree : Name::curve;
}

}  // namespace

Index Loops::n_clear() const {
  return std::count_if(candidates.begin(), candidates.end(),
                       [&](const Loop& loop) { return loop.death / loop.birth > threshold; });
}

Survey::Survey(const NeighborGraph& graph, Nodes linked, ClusteringOptions clustering,
               std::optional<ClusterTree> tree, Workers& workers)
    : nodes(std::move(linked)),
      of_rows(nodes_of_rows(nodes.originals)),
      around(nodes.graph, workers),
      coordinates(flat_coordinates(nodes, around, workers)),
      patches(summarise(divide(nodes.compact, coordinates, around.radii, workers), coordinates,
                        around.radii, workers)),
      separations(separations_of(patches, workers)),
      shares(border_shares(patches, around)),
      skeleton(link_patches(patches, separations, shares)),
      paths(main_paths(shares, skeleton.lengths)),
      spectra(ball_spectra(patches, skeleton.geodesics, workers)),
      found_tree(std::move(tree)),
      graph_(graph),
      clustering_(std::move(clustering)),
      workers_(workers) {}

const ClusterTree& Survey::tree() {
  if (!found_tree) found_tree = cluster_graph(graph_, clustering_, workers_).tree;
  return *found_tree;
}

Indices Survey::labels(std::optional<double> resolution) {
  return take(cut_tree(tree(), {}, resolution), distinct_rows(nodes.originals));
}

std::optional<Indices> Survey::pieces(bool may_touch) {
  const auto touch = [&](Index a, Index b) { return separations(a, b) < kTouching; };
  if (!may_touch && !pieces_of(patches, links_where(patches.count(), touch))) return std::nullopt;
  const Indices of_nodes = labels(kFirmResolution);
  const Indices firm = commonest_labels(patches, of_nodes);
  if (may_touch) return pieces_of(patches, without_valley(of_nodes, firm, around, nodes.k));
  const auto joined = [&](Index a, Index b) { return touch(a, b) || firm[a] == firm[b]; };
  return pieces_of(patches, links_where(patches.count(), joined));
}

Verdict Survey::of_clusters(Skeleton within, Loops loops, Index n_loops) {
  const Index count = tree().n_clusters;
  if (count == 1) return {Name::none, 0, patches, std::move(within), std::move(loops), 0};
  if (count <= kMostPatches) {
    const Patches own = as_patches(labels(), coordinates, around.radii, workers_);
    if (const auto curve = curve_through(own.centres))
      return {Name::curve, 1, own, *curve, {{}, 1}, 0, count};
    if (const auto ring = ring_through(own.centres, workers_)) {
      const std::vector<Loop> round = find_loops(ring->geodesics, workers_);
      if (!round.empty()) return {Name::ring, 1, own, *ring, {round, 1}, 1, count};
    }
  }
  return {Name::clusters, 0, patches, std::move(within), std::move(loops), n_loops, count};
}

Verdict Survey::verdict() {
  Index dimension = clear_dimension(spectra);
  Loops loops = loops_of(skeleton, dimension, workers_);
  const Index n_loops = loops.n_clear();
  const bool is_line_like = dimension == 1 || (dimension == 0 && n_loops > 0);
  if (const auto parts = pieces(!is_line_like)) {
    const auto is_within = [&](Index a, Index b) {
      return skeleton.links(a, b) != 0 && (*parts)[a] == (*parts)[b];
    };
    const Skeleton within = skeleton_of(links_where(patches.count(), is_within), skeleton.lengths);
    loops = loops_of(within, dimension, workers_);
    return of_clusters(within, loops, dimension > 0 ? loops.n_clear() : 0);
  }
  // Noise or sharp bends can hide the gap of a curve, but not its loop or its length.
  if (dimension == 0 && (n_loops > 0 || unrolls_to_a_line(paths, workers_))) dimension = 1;
  const Index columns = graph_.is_supplied() ? kVariances : graph_.points.view.cols;
  // The thin tails of a cloud have holes by chance, but only where it has no room to bend.
  if (dimension == 0 ||
      ((n_loops == 0 || dimension >= columns) &&
       is_cloud(dimension, patches, spectra, coordinates, of_rows, columns, workers_)))
    return of_clusters(skeleton, std::move(loops), 0);
  const Name name = name_of(dimension, n_loops, skeleton.geodesics, paths);
  return {name, dimension, patches, skeleton, std::move(loops), n_loops};
}

}  // namespace uncrease::detail::shape
