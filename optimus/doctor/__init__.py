"""Finds what a machine lacks, and whether a world works on it."""
