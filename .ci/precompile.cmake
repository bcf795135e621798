# Halves the time of a build that the compiler cache cannot serve. The build without this shows that
# each file includes what it needs.
cmake_language(DEFER CALL target_precompile_headers uncrease PRIVATE
  <algorithm> <array> <atomic> <chrono> <cmath> <condition_variable> <functional> <map> <memory>
  <mutex> <numeric> <optional> <sstream> <string> <thread> <vector>)
