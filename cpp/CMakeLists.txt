include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/Abi.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Kernels.cmake)

find_package(Threads REQUIRED)

function(uncrease_configure target)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17 CXX_STANDARD_REQUIRED ON CXX_EXTENSIONS OFF POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON INTERPROCEDURAL_OPTIMIZATION OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /fp:precise /bigobj /utf-8 /permissive-)
    # Under /fp:precise Clang fuses multiply-adds, and so did MSVC before version 19.30.
    if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
      target_compile_options(${target} PRIVATE /clang:-ffp-contract=off /clang:-fno-slp-vectorize)
    elseif(MSVC_VERSION LESS 1930)
      message(FATAL_ERROR "uncrease needs Visual Studio 2022 or later, or clang-cl")
    endif()
  else()
    # One rounding per operation. Without the last flag g++ fuses multiply-adds in spite of
    # -ffp-contract=off when the target has FMA.
    target_compile_options(${target} PRIVATE
      -fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-slp-vectorize
      -Wall -Wextra -Wshadow -Wno-missing-field-initializers $<$<BOOL:${UNCREASE_WERROR}>:-Werror>)
  endif()
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} src/*.cpp)
set(kernels ${sources})
list(FILTER sources EXCLUDE REGEX "_kernels.cpp$")
list(FILTER kernels INCLUDE REGEX "_kernels.cpp$")
add_library(uncrease STATIC ${sources})
add_library(uncrease::uncrease ALIAS uncrease)
uncrease_configure(uncrease)
uncrease_add_kernels(uncrease ${kernels})
uncrease_export_abi(uncrease)
target_compile_features(uncrease PUBLIC cxx_std_17)
target_include_directories(uncrease
  PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
         $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
target_include_directories(uncrease SYSTEM PRIVATE ${UNCREASE_JSON_INCLUDE})
target_link_libraries(uncrease PRIVATE Threads::Threads $<BUILD_INTERFACE:Eigen3::Eigen>)
# The renamed namespaces keep the linker from swapping in a consumer's copy, built with other flags.
target_compile_definitions(uncrease PRIVATE
  EIGEN_DONT_VECTORIZE EIGEN_DONT_PARALLELIZE EIGEN_MPL2_ONLY Eigen=UncreaseEigen
  nlohmann=UncreaseJson)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/uncrease)
write_basic_package_version_file(uncreaseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(TARGETS uncrease EXPORT uncreaseTargets ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(EXPORT uncreaseTargets NAMESPACE uncrease:: DESTINATION ${config_dir})
install(FILES cmake/uncreaseConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/uncreaseConfigVersion.cmake
  DESTINATION ${config_dir})

if(UNCREASE_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  find_package(pybind11 CONFIG REQUIRED)
  pybind11_add_module(_native NO_EXTRAS
    bindings/clusters.cpp
    bindings/embedding.cpp
    bindings/epoch.cpp
    bindings/graph.cpp
    bindings/module.cpp
    bindings/numeric.cpp
    bindings/prototypes.cpp
    bindings/shape.cpp
    bindings/spaces.cpp)
  uncrease_configure(_native)
  # Each file would spend most of its time on pybind11, and none holds a loop worth optimising.
  set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 4)
  target_compile_options(_native PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Os>)
  target_include_directories(_native PRIVATE src)
  target_link_libraries(_native PRIVATE uncrease)
  install(TARGETS _native LIBRARY DESTINATION uncrease)
endif()

if(UNCREASE_TESTS)
  add_subdirectory(tests)
endif()
