#include "numeric/cpu.hpp"

#if UNCREASE_HAS_X86_LEVELS
#include <cpuid.h>
#endif

namespace uncrease::detail {
namespace {

// The bits are those of Intel's Software Developer's Manual, under CPUID and XGETBV.
CpuFeatures ask_cpu() {
  CpuFeatures found{};
#if UNCREASE_HAS_X86_LEVELS
  const auto has = [](unsigned bits, unsigned wanted) { return (bits & wanted) == wanted; };
  unsigned a = 0;
  unsigned b = 0;
  unsigned c = 0;
  unsigned d = 0;
  if (__get_cpuid(1, &a, &b, &c, &d) == 0 || !has(c, bit_OSXSAVE | bit_AVX | bit_FMA)) return found;
  unsigned saved = 0;  // the registers that the system keeps when it switches threads
  __asm__ volatile("xgetbv" : "=a"(saved), "=d"(d) : "c"(0));
  if (__get_cpuid_count(7, 0, &a, &b, &c, &d) == 0) return found;
  found.avx2 = has(saved, 0x06) && has(b, bit_AVX2);
  found.avx512 =
      found.avx2 && has(saved, 0xE0) && has(b, bit_AVX512F | bit_AVX512DQ | bit_AVX512BW);
  found.vnni = found.avx512 && has(c, bit_AVX512VNNI);
#endif
  return found;
}

}  // namespace

CpuFeatures cpu_features() {
  static const CpuFeatures features = ask_cpu();  // a virtual machine answers slowly
  return features;
}

}  // namespace uncrease::detail
