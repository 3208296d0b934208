"""Work that always fails is narrowed down and set aside, so that it holds up nothing else."""
