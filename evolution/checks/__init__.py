"""Find the mistakes in a study or a model before a long run does."""
