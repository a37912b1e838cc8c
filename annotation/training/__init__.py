"""Runs that turn a recipe and a data set version into a model, and comparisons that decide whether it goes live."""
