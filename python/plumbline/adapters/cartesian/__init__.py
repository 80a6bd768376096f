"""`gt4py:NAME`: the backends of `gt4py.cartesian`."""
