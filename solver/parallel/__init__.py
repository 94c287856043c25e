"""One way to run jobs: on local processes or threads, or on a Dask cluster."""
