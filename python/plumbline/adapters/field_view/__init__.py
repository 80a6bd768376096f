"""`gt4py-next:NAME`: the backends of `gt4py.next`."""
