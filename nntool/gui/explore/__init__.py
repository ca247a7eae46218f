"""The Explore window: weights, samples and the error surface, all linked."""
