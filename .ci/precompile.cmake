# Halves the time of a build that the compiler cache cannot serve. The build without this shows that
# each file includes what it needs.
cmake_language(DEFER CALL target_precompile_headers uncrease PRIVATE
  <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <functional> <map> <memory>
  <mutex> <numeric> <optional> <sstream> <string> <thread> <vector>)
# ccache needs these to serve a file that uses a precompiled header.
cmake_language(DEFER CALL target_compile_options uncrease PRIVATE
  $<$<CXX_COMPILER_ID:GNU>:-fpch-preprocess>
  "$<$<CXX_COMPILER_ID:Clang>:SHELL:-Xclang -fno-pch-timestamp>")
