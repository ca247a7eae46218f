"""Networks, simulation and training."""
