# Tells a target's users which layout of the standard containers it is built with. See abi.hpp.
include(CheckCXXSourceCompiles)

function(uncrease_export_abi target)
  # A parent project may set the layout for its whole directory.
  get_directory_property(definitions COMPILE_DEFINITIONS)
  get_directory_property(options COMPILE_OPTIONS)
  list(TRANSFORM definitions PREPEND -D)
  set(CMAKE_REQUIRED_DEFINITIONS ${definitions} ${options})
  if(CMAKE_REQUIRED_DEFINITIONS MATCHES "\\$<[^;]*_GLIBCXX")
    # A generator expression can't be evaluated here, so the whole directory is taken to share it.
    target_compile_definitions(${target} PUBLIC UNCREASE_BUILT_ABI=UNCREASE_ABI)
    return()
  endif()
  list(FILTER CMAKE_REQUIRED_DEFINITIONS INCLUDE REGEX "^-(D_GLIBCXX|stdlib=)")
  set(CMAKE_REQUIRED_INCLUDES ${CMAKE_CURRENT_SOURCE_DIR}/include)
  set(CMAKE_REQUIRED_QUIET ON)
  set(CMAKE_TRY_COMPILE_CONFIGURATION ${CMAKE_BUILD_TYPE})
  foreach(abi RANGE 4)
    unset(UNCREASE_HAS_ABI CACHE)
    check_cxx_source_compiles(
      "#define UNCREASE_BUILT_ABI ${abi}\n#include <uncrease/abi.hpp>\nint main() {}" UNCREASE_HAS_ABI)
    if(UNCREASE_HAS_ABI)
      target_compile_definitions(${target} PUBLIC UNCREASE_BUILT_ABI=${abi})
      return()
    endif()
  endforeach()
endfunction()
