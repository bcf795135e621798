# Compiles kernel sources once per SIMD level, and adds the objects to a target.
include(CheckCXXCompilerFlag)
include(CheckCXXSourceCompiles)

function(uncrease_add_kernels target)
  check_cxx_source_compiles(
    "typedef double V __attribute__((vector_size(16))); int main() { return (V{} < V{})[0]; }"
    UNCREASE_HAS_VECTORS)
  check_cxx_source_compiles(
    "#ifndef __x86_64__\n#error\n#endif\n#include <cpuid.h>\nint main() { return __get_cpuid_max(0, 0); }"
    UNCREASE_HAS_X86_LEVELS)
  # On Windows g++ spills AVX vectors to a stack that it cannot align (GCC bug 54412). The assembler
  # can make those moves unaligned. If it is too old for that, the AVX levels are left out.
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND UNCREASE_HAS_X86_LEVELS)
    set(unaligned -Wa,-muse-unaligned-vector-move)
    check_cxx_compiler_flag(${unaligned} UNCREASE_HAS_UNALIGNED_MOVES)
    set(UNCREASE_HAS_X86_LEVELS "${UNCREASE_HAS_UNALIGNED_MOVES}")
  endif()
  foreach(flag UNCREASE_HAS_VECTORS UNCREASE_HAS_X86_LEVELS UNCREASE_EMULATE_AVX512)
    target_compile_definitions(${target} PRIVATE ${flag}=$<BOOL:${${flag}}>)
  endforeach()

  set(levels scalar)
  set(scalar_bytes 0)
  set(baseline_bytes 16)
  set(avx2_bytes 32)
  set(avx2_flags -mavx2 -mfma ${unaligned})
  set(avx512_bytes 64)
  set(avx512_flags -mavx512f -mavx512dq -mavx512bw -mfma ${unaligned})
  if(UNCREASE_EMULATE_AVX512)
    set(avx512_flags ${avx2_flags} -Wno-psabi)
  endif()
  if(UNCREASE_HAS_VECTORS)
    list(APPEND levels baseline)
  endif()
  if(UNCREASE_HAS_X86_LEVELS)
    list(APPEND levels avx2 avx512)
  endif()

  foreach(level ${levels})
    add_library(uncrease_${level} OBJECT ${ARGN})
    uncrease_configure(uncrease_${level})
    target_include_directories(uncrease_${level} PRIVATE src)
    target_compile_options(uncrease_${level} PRIVATE ${${level}_flags})
    target_compile_definitions(uncrease_${level} PRIVATE
      UNCREASE_LEVEL=${level} UNCREASE_LANE_BYTES=${${level}_bytes})
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:uncrease_${level}>)
  endforeach()
endfunction()
