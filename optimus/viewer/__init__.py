"""Reports to look at: one HTML file for a run, evaluations, explorations or the recipe graph."""
