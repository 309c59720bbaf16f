"""Skills as Python functions: how they are written, checked, run and shared."""
