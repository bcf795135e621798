// Linked into the example by .ci/cpp. It instantiates the same Eigen templates as uncrease with
// other flags, as a consumer might. These copies must not replace the library's.
#include <Eigen/Eigenvalues>

double largest_eigenvalue(const Eigen::VectorXd& diagonal, const Eigen::VectorXd& off_diagonal) {
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(diagonal, off_diagonal);
  return solver.compute(solver.eigenvectors() * solver.eigenvectors().transpose())
      .eigenvalues()
      .maxCoeff();
}
