"""The public functions, which do not need scikit-learn."""
