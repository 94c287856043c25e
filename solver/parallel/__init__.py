"""One way to run jobs: on local processes or on a Dask cluster."""
