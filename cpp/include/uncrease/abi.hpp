// Stops compilation if the program's standard containers have another ABI than the library's.
//
// Options and results hold vectors, strings and functions. A program that lays them out in another
// way would still link, and then crash. MSVC's linker makes such a check itself.
#pragma once

#include <string>

#if defined(_LIBCPP_VERSION)
#define UNCREASE_ABI 4
#elif !defined(__GLIBCXX__)
#define UNCREASE_ABI 0
#elif defined(_GLIBCXX_DEBUG)
#define UNCREASE_ABI (_GLIBCXX_USE_CXX11_ABI ? 1 : 3)
#else
#define UNCREASE_ABI (_GLIBCXX_USE_CXX11_ABI ? 0 : 2)
#endif

// The CMake target defines UNCREASE_BUILT_ABI. If it is undefined, the default ABI is assumed.
#if defined(UNCREASE_BUILT_ABI) ? UNCREASE_BUILT_ABI != UNCREASE_ABI : UNCREASE_ABI % 4 != 0
#error "uncrease was built with another _GLIBCXX_DEBUG, _GLIBCXX_USE_CXX11_ABI or standard library"
#endif
