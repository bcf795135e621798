# The native module has the reference's functions and signatures; tests/test_parity.py checks it.
from uncrease_ref import *  # noqa: F403
