"""Types and rules that every layer shares."""
