"""The user's own Fortran routine on `gfortran` and `flang`, as it is or as a transformer has rewritten it."""
