"""The methods of "Deep-Learning-Based Human Chromosome Classification: Data Augmentation and Ensemble" (2023)."""
