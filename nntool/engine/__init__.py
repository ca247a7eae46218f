"""Networks, simulation and training, on numpy alone."""
