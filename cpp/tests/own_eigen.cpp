// Linked into the example by .ci/cpp: a consumer's own copies of the very Eigen templates that
// uncrease uses, built with other flags. They must not replace the library's.
#include <Eigen/Eigenvalues>

double largest_eigenvalue(const Eigen::VectorXd& diagonal, const Eigen::VectorXd& off_diagonal) {
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal, off_diagonal);
  return solver.compute(solver.eigenvectors() * solver.eigenvectors().transpose())
      .eigenvalues()
      .maxCoeff();
}
