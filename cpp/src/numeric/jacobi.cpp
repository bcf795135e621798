#include "numeric/jacobi.hpp"

#include "numeric/jacobi_kernels.hpp"

namespace uncrease::detail {

void orthogonalise_rows(Matrix& stack, Index rows, Index length, Workers& workers) {
  constexpr Index kMaxSweeps = 60;  // convergence is quadratic, and takes about ten at size 100
  const JacobiKernels& kernels =
      stack.rows == 1 ? JacobiKernels::scalar : workers.kernels<JacobiKernels>();
  const Index lanes = kernels.lanes;
  const Index rounds = rows - 1 + rows % 2;
  const Index rounds_per_poll = grain_for(stack.cols);
  Vector work(stack.cols * lanes);
  for (Index first = 0; first < stack.rows; first += lanes) {
    const Index count = std::min(lanes, stack.rows - first);
    for (Index lane = 0; lane < lanes; ++lane) {
      const double* matrix = stack.row(first + std::min(lane, count - 1));
      for (Index i = 0; i < stack.cols; ++i) work[i * lanes + lane] = matrix[i];
    }
    bool rotated = true;
    for (Index sweep = 0; sweep < kMaxSweeps && rotated; ++sweep) {
      rotated = false;
      for (Index round = 0; round < rounds; round += rounds_per_poll) {
        if (rows > 16) workers.poll();
        const Index last = std::min(round + rounds_per_poll, rounds);
        rotated =
            kernels.sweep(work.data(), rows, length, stack.cols / rows, round, last) || rotated;
      }
    }
    // Adding 0.0 clears negative zeros, the only trace of identity rotations made for other
    // matrices.
    for (Index lane = 0; lane < count; ++lane) {
      double* matrix = stack.row(first + lane);
      for (Index i = 0; i < stack.cols; ++i) matrix[i] = work[i * lanes + lane] + 0.0;
    }
  }
}

}  // namespace uncrease::detail
