# Builds the core without Python and runs its tests. Sourced by .ci/cpp and .ci/systems.

# check NAME [CMAKE OPTION...] builds the core in build/NAME and runs its tests.
check() {
  local folder=build/$1
  echo "-- $1"
  shift
  cmake -S . -B "$folder" -G Ninja --log-level=WARNING -DUNCREASE_TESTS=ON -DUNCREASE_WERROR=ON "$@"
  cmake --build "$folder" -- --quiet
  ctest --test-dir "$folder" --parallel 2 --verbose | grep -E '^[0-9]+: (checked|golden|behav|tables|files)|[Ee]rror|ERROR|WARNING|FAILED|differs|tests passed'
}
# The same with precompiled standard headers, for a build that shares no object with another.
precompiled() {
  CCACHE_SLOPPINESS=pch_defines,time_macros check "$@" -DCMAKE_PROJECT_INCLUDE="$PWD/.ci/precompile.cmake"
}
