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
// Noise and uneven density also split a curve or a surface at the usual resolution. Only the
// clusters that remain at this one can overrule a dimension.
constexpr double kFirmResolution = 0.1;

Index count_clear(const std::vector<Loop>& loops) {
  return std::count_if(loops.begin(), loops.end(),
                       [](const Loop& loop) { return loop.death > kClearLoop * loop.birth; });
}

Name name_of(Index dimension, Index n_loops, MatrixView geodesics) {
  if (dimension == 2 && n_loops < 3) {
    if (n_loops == 1) return Name::tube;
    if (has_edge(geodesics)) return n_loops == 0 ? Name::sheet : Name::loops;
    return n_loops == 0 ? Name::sphere : Name::torus;
  }
  if (n_loops > 0) return n_loops == 1 ? Name::ring : Name::loops;
  if (dimension > 1) return Name::solid;
  return grow_tree(geodesics, an_end(geodesics)).paths.size() > 1 ? Name::tree : Name::curve;
}

Nodes linked_nodes(const NeighborGraph& graph, const Space& space, NeighborSearch neighbors,
                   Workers& workers) {
  IsomapOptions options;
  options.space = path_space(space);
  options.neighbors = neighbors;
  return nodes_of(graph, options, 2, true, workers);
}

}  // namespace

Survey::Survey(const NeighborGraph& graph, const Space& space, NeighborSearch neighbors,
               Workers& workers)
    : nodes(linked_nodes(graph, space, neighbors, workers)),
      of_rows(nodes_of_rows(nodes.originals)),
      around(nodes.graph, workers),
      coordinates(flat_coordinates(nodes, around, workers)),
      patches(summarise(divide(nodes.compact, coordinates, around.radii, workers), coordinates,
                        around.radii, workers)),
      separations(separations_of(patches, workers)),
      skeleton(link_patches(patches, separations, around)),
      spectra(ball_spectra(patches, skeleton.geodesics, workers)),
      graph_(graph),
      workers_(workers) {
  clustering_.space = space;
  clustering_.neighbors = neighbors;
}

const ClusterTree& Survey::tree() {
  if (!tree_) tree_ = cluster_graph(graph_, clustering_, workers_).tree;
  return *tree_;
}

Indices Survey::labels(std::optional<double> resolution) {
  return take(cut_tree(tree(), {}, resolution), distinct_rows(nodes.originals));
}

std::optional<Indices> Survey::pieces(bool fills_space) {
  const auto touch = [&](Index a, Index b) {
    return !fills_space && separations(a, b) < kTouching;
  };
  if (!fills_space && !pieces_of(patches, links_where(patches.count(), touch))) return std::nullopt;
  const Indices firm = commonest_labels(patches, labels(kFirmResolution));
  const auto joined = [&](Index a, Index b) { return touch(a, b) || firm[a] == firm[b]; };
  return pieces_of(patches, links_where(patches.count(), joined));
}

Verdict Survey::of_clusters(Skeleton within, std::vector<Loop> loops, Index n_loops) {
  const Index count = tree().n_clusters;
  if (count == 1) return {Name::none, 0, patches, std::move(within), std::move(loops), 0};
  if (count <= kMostPatches) {
    const Patches own = as_patches(labels(), coordinates, around.radii, workers_);
    if (const auto curve = curve_through(own.centres))
      return {Name::curve, 1, own, *curve, {}, 0, count};
    if (const auto ring = ring_through(own.centres, workers_)) {
      const std::vector<Loop> round = find_loops(ring->geodesics, workers_);
      if (!round.empty()) return {Name::ring, 1, own, *ring, round, 1, count};
    }
  }
  return {Name::clusters, 0, patches, std::move(within), std::move(loops), n_loops, count};
}

Verdict Survey::verdict() {
  Index dimension = clear_dimension(spectra, skeleton.geodesics, workers_);
  const Index columns = graph_.is_supplied() ? kVariances : graph_.points.view.cols;
  const Extent extent =
      extent_of(dimension, patches, spectra, coordinates, of_rows, columns, workers_);
  if (const auto parts = pieces(extent.is_straight && dimension > 1)) {
    const auto is_within = [&](Index a, Index b) {
      return skeleton.links(a, b) != 0 && (*parts)[a] == (*parts)[b];
    };
    Skeleton within = skeleton_of(links_where(patches.count(), is_within), skeleton.lengths);
    std::vector<Loop> loops = find_loops(within.geodesics, workers_);
    const Index n_loops = dimension > 0 ? count_clear(loops) : 0;
    return of_clusters(std::move(within), std::move(loops), n_loops);
  }
  std::vector<Loop> loops = find_loops(skeleton.geodesics, workers_);
  const Index n_loops = count_clear(loops);
  // The thin tails of a cloud have holes by chance, but only where it has no room to bend.
  if ((extent.is_cloud && dimension >= columns) ||
      (n_loops == 0 && (extent.is_cloud || dimension == 0)))
    return of_clusters(skeleton, std::move(loops), 0);
  // Noise or sharp bends can hide the gap of a ring, but not its loop.
  dimension = std::max<Index>(dimension, 1);
  const Name name = name_of(dimension, n_loops, skeleton.geodesics);
  return {name, dimension, patches, skeleton, std::move(loops), n_loops};
}

}  // namespace uncrease::detail::shape
