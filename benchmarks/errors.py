class BenchmarkError(Exception):
    """The work was not done as the workload says, so there is no figure."""
