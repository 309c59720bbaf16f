"""What a run leaves behind: its config, log and video. Importing the package loads neither torch nor numba."""
