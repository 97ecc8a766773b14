"""What a target is called on: raw material, the families that methods share, and the cases of a run."""
