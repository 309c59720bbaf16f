"""Suites that score a backbone from single questions, without playing."""
