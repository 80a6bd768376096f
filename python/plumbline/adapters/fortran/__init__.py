"""`psyclone:NAME`: Fortran, transformed by PSyclone and built by gfortran."""
