// Refuses a program whose standard containers are laid out unlike the library's.
//
// Options and results hold vectors, strings and functions. A program that lays them out in another
// way would link all the same, and then crash. MSVC's linker makes such a check itself.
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

// The CMake target defines it. Without that, the library is taken to have the default layout.
#if defined(UNCREASE_BUILT_ABI) ? UNCREASE_BUILT_ABI != UNCREASE_ABI : UNCREASE_ABI % 4 != 0
#error "uncrease was built with another _GLIBCXX_DEBUG, _GLIBCXX_USE_CXX11_ABI or standard library"
#endif
