"""Lifelong learning: play with no given goal, which grows the skills, the experience and the graph."""
