"""Measuring a model on labelled chromosomes."""
