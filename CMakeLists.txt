cmake_minimum_required(VERSION 3.20...4.0)
project(uncrease VERSION 0.1.0 LANGUAGES NONE)

option(UNCREASE_PYTHON "Build the Python module" ${SKBUILD})
option(UNCREASE_TESTS "Build the tests of the C++ core" OFF)
option(UNCREASE_WERROR "Treat compiler warnings as errors" OFF)
option(UNCREASE_EMULATE_AVX512 "Build the AVX-512 level's code with AVX2 instructions, to test it" OFF)

if(SKBUILD)
  include(CheckLanguage)
  check_language(CXX)
  if(NOT CMAKE_CXX_COMPILER)
    message(WARNING "No C++ compiler found: uncrease is installed with its NumPy reference alone.")
    return()
  endif()
  # The wheel carries the C++ library too, inside the package.
  set(CMAKE_INSTALL_INCLUDEDIR uncrease/cpp/include)
  set(CMAKE_INSTALL_LIBDIR uncrease/cpp/lib)
elseif(NOT CMAKE_BUILD_TYPE AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(CMAKE_BUILD_TYPE Release)
endif()
enable_language(CXX)

add_subdirectory(cpp)
