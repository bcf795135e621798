#include "numeric/jacobi.hpp"

#include "numeric/buffer.hpp"
#include "numeric/jacobi_kernels.hpp"

namespace uncrease::detail {

void orthogonalise_rows(Matrix& stack, Index rows, Index length, Workers& workers) {
  constexpr Index kMaxSweeps = 60;  // convergence is quadratic, and takes about ten at size 100
  const JacobiKernels& kernels =
      stack.rows == 1 ? JacobiKernels::scalar : workers.kernels<JacobiKernels>();
  const Index lanes = kernels.lanes;
  const Index rounds = rows - 1 + rows % 2;
  const Index rounds_per_poll = grain_for(stack.cols);
  // A small matrix has too few pairs of rows to fill the pipeline, so several groups of lanes are
  // rotated together, as far as they fit in half of the first-level cache.
  const Index group_size = stack.cols * lanes;
  const Index groups = std::clamp<Index>(2048 / std::max<Index>(group_size, 1), 1, 8);
  const Buffer<double> work(groups * group_size);
  for (Index first = 0; first < stack.rows; first += groups * lanes) {
    const Index count = std::min(groups * lanes, stack.rows - first);
    unsigned active = 0;
    for (Index group = 0; group * lanes < count; ++group) {
      active |= 1U << group;
      for (Index lane = 0; lane < lanes; ++lane) {
        const double* matrix = stack.row(first + std::min(group * lanes + lane, count - 1));
        double* slot = &work[group * group_size + lane];
        for (Index i = 0; i < stack.cols; ++i) slot[i * lanes] = matrix[i];
      }
    }
    for (Index sweep = 0; sweep < kMaxSweeps && active != 0; ++sweep) {
      unsigned rotated = 0;
      for (Index round = 0; round < rounds; round += rounds_per_poll) {
        if (rows > 16) workers.poll();
        const Index last = std::min(round + rounds_per_poll, rounds);
        rotated |= kernels.sweep(work.data(), active, rows, length, stack.cols / rows, round, last);
      }
      active = rotated;
    }
    // Adding 0.0 clears negative zeros, the only trace of identity rotations made for other
    // matrices.
    for (Index at = 0; at < count; ++at) {
      double* matrix = stack.row(first + at);
      const double* slot = &work[at / lanes * group_size + at % lanes];
      for (Index i = 0; i < stack.cols; ++i) matrix[i] = slot[i * lanes] + 0.0;
    }
  }
}

}  // namespace uncrease::detail
