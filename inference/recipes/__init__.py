"""Recipes, as data. Nothing here needs torch."""
