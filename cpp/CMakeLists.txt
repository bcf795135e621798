include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/Kernels.cmake)

find_package(Threads REQUIRED)
if(SKBUILD)
  set(eigen_version 3.4.1 EXACT)
else()
  set(eigen_version 3.4)
endif()
find_package(Eigen3 ${eigen_version} CONFIG REQUIRED PATH_SUFFIXES cmeel.prefix/share/eigen3/cmake)

function(uncrease_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /bigobj)
  else()
    # One rounding per operation. Without the last flag g++ fuses multiply-adds in spite of
    # -ffp-contract=off when the target has FMA.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-slp-vectorize
      -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${UNCREASE_WERROR}>:-Werror>)
  endif()
endfunction()

add_library(uncrease STATIC
  src/numeric/buffer.cpp
  src/numeric/checks.cpp
  src/numeric/dense_eigen.cpp
  src/numeric/elementary.cpp
  src/numeric/jacobi.cpp
  src/numeric/random.cpp
  src/numeric/scaling.cpp
  src/numeric/simd.cpp
  src/numeric/small_matrices.cpp
  src/numeric/sums.cpp
  src/numeric/top_eigen.cpp
  src/numeric/workers.cpp
  src/spaces/all_pairs.cpp
  src/spaces/estimates.cpp
  src/spaces/exit_bounds.cpp
  src/spaces/flat_points.cpp
  src/spaces/kd_tree.cpp
  src/spaces/manifold_points.cpp
  src/spaces/manifolds/geometry.cpp
  src/spaces/manifolds/grassmannian.cpp
  src/spaces/manifolds/operations.cpp
  src/spaces/manifolds/orthonormal.cpp
  src/spaces/manifolds/poincare.cpp
  src/spaces/manifolds/quaternions.cpp
  src/spaces/manifolds/rotations.cpp
  src/spaces/manifolds/spd.cpp
  src/spaces/movable_points.cpp
  src/spaces/point_set.cpp
  src/spaces/precomputed_points.cpp
  src/spaces/shortlist.cpp
  src/spaces/tree_search.cpp
  src/graph/backbone.cpp
  src/graph/bridges.cpp
  src/graph/compact_graph.cpp
  src/graph/copies.cpp
  src/graph/coverage.cpp
  src/graph/density.cpp
  src/graph/dijkstra.cpp
  src/graph/edges.cpp
  src/graph/geodesics.cpp
  src/graph/landmarks.cpp
  src/graph/lane_paths.cpp
  src/graph/neighbor_graph.cpp
  src/graph/supplied_graph.cpp
  src/graph/wavefront.cpp
  src/embedding/charts.cpp
  src/embedding/circles.cpp
  src/embedding/decoder.cpp
  src/embedding/evidence.cpp
  src/embedding/extension.cpp
  src/embedding/interpolation.cpp
  src/embedding/isomap.cpp
  src/embedding/isomap_model.cpp
  src/embedding/mds.cpp
  src/embedding/pca.cpp
  src/embedding/probes.cpp
  src/embedding/projector.cpp
  src/embedding/repair.cpp
  src/embedding/seeds.cpp
  src/embedding/short_circuits.cpp
  src/prototypes/assignment.cpp
  src/prototypes/classifier_loss.cpp
  src/prototypes/classifiers.cpp
  src/prototypes/grid.cpp
  src/prototypes/growing_gas.cpp
  src/prototypes/map_layout.cpp
  src/prototypes/map_start.cpp
  src/prototypes/neighborhood.cpp
  src/prototypes/neural_gas.cpp
  src/prototypes/ranking.cpp
  src/prototypes/schedule.cpp
  src/prototypes/som.cpp
  src/prototypes/training.cpp
  src/prototypes/winners.cpp)
add_library(uncrease::uncrease ALIAS uncrease)
uncrease_configure(uncrease)
uncrease_add_kernels(uncrease
  src/numeric/jacobi_kernels.cpp
  src/numeric/product_kernels.cpp
  src/spaces/distance_kernels.cpp
  src/spaces/shortlist_kernels.cpp
  src/spaces/step_kernels.cpp
  src/graph/relax_kernels.cpp)
target_compile_features(uncrease PUBLIC cxx_std_17)
target_include_directories(uncrease
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_link_libraries(uncrease PRIVATE Threads::Threads $<BUILD_INTERFACE:Eigen3::Eigen>)
# The renamed namespace keeps the linker from swapping in a consumer's Eigen, built with other flags.
target_compile_definitions(uncrease PRIVATE
  EIGEN_DONT_VECTORIZE EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY Eigen=UncreaseEigen)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/uncrease)
write_basic_package_version_file(uncreaseConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS uncrease EXPORT uncreaseTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT uncreaseTargets NAMESPACE uncrease:: DESTINATION ${config_dir})
install(FILES cmake/uncreaseConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/uncreaseConfigVersion.cmake
  DESTINATION ${config_dir})

if(UNCREASE_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS
    bindings/embedding.cpp
    bindings/graph.cpp
    bindings/module.cpp
    bindings/numeric.cpp
    bindings/prototypes.cpp
    bindings/spaces.cpp)
  uncrease_configure(_native)
  target_link_libraries(_native PRIVATE uncrease)
  install(TARGETS _native LIBRARY DESTINATION uncrease)
endif()

if(UNCREASE_TESTS)
  add_subdirectory(tests)
endif()
