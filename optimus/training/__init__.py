"""Teaches perception. The only place where the network meets a world's labels."""
