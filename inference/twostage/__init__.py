"""The methods of "Machine Learning Classifiers Evaluation for Automatic Karyogram Generation" (2020)."""
