"""The plain functions, which need no scikit-learn."""
