"""`loki:NAME`: the user's Fortran, transformed by Loki and built by gfortran."""
