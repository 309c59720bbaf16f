"""The embedded world: first-person voxels with the rules of Minecraft 1.16.5."""
