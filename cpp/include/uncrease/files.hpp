// Loads the .npz files that Python's `save` writes. A loaded model gives the bits that it gives
// there.
//
// Each function throws std::invalid_argument if the file cannot be read, is damaged, holds another
// kind of model, or has another format version. To convert an older file, load and save it in
// Python. Pass new rows with their columns in the order of the fit.
//
// The training options are not loaded. To continue training, pass those of the fit again.
#pragma once

#include <filesystem>

#include "uncrease/clusters.hpp"
#include "uncrease/neighbor_embedding.hpp"
#include "uncrease/neural_gas.hpp"
#include "uncrease/som.hpp"

namespace uncrease {

inline constexpr Index kFormatVersion = 4;

/// Loads a KohonenSOM or a HeskesSOM.
MapModel load_map(const std::filesystem::path& path);
/// Loads a NeuralGas or a RiemannianNeuralGas.
GasModel load_gas(const std::filesystem::path& path);
/// Loads a GrowingNeuralGas.
GrowingModel load_growing_gas(const std::filesystem::path& path);
/// Loads a LandmarkIsomap, and computes its geodesics again.
IsomapModel load_isomap(const std::filesystem::path& path, const Execution& execution = {});
/// Loads a NeighborEmbedding.
NeighborModel load_neighbor_embedding(const std::filesystem::path& path);
/// Loads a GraphClustering.
ClusteringModel load_clustering(const std::filesystem::path& path);

}  // namespace uncrease
