# Builds the core without Python and runs its tests. Sourced by .ci/cpp and .ci/systems.

# check NAME [CMAKE OPTION...] builds the core in build/NAME and runs its tests.
check() {
  local folder=build/$1
  echo "-- $1"
  shift
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DUNCREASE_TESTS=ON -DUNCREASE_WERROR=ON "$@"
  cmake --build "$folder" -- --quiet
  ctest --test-dir "$folder" --parallel 2 --verbose | grep -E '^[0-9]+: (checked|golden|behav|tables)|[Ee]rror|ERROR|WARNING|FAILED|differs|tests passed'
}
uncached() {
  check "$@" -DCMAKE_CXX_COMPILER_LAUNCHER= -DCMAKE_PROJECT_INCLUDE="$PWD/.ci/precompile.cmake"
}
