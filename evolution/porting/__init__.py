"""Make a study from a model that was written without one in mind."""
