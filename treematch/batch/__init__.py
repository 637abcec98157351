"""Files of pairs, streaming scores, mining, and Dask."""
