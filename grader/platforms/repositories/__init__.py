"""Students' git repositories, on GitHub or anywhere else."""
