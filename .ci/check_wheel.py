"""Fail if the installed wheel lacks its C++ core, or the fast kernels for this machine.

Such a wheel would give the right results, and only be slow, so `uncrease verify` would pass.
"""

import platform

from uncrease._native import simd_levels

# Every x86-64 machine that builds wheels has AVX2. The same check builds the AVX-512 kernels.
is_x86 = platform.machine().lower() in ("x86_64", "amd64")
if lacking := {"baseline", *["avx2"] * is_x86} - set(simd_levels()):
    raise SystemExit(f"the wheel lacks the SIMD levels {sorted(lacking)}")
print("SIMD levels:", *simd_levels())
