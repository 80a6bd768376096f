"""Fortran's syntax, from fparser, in the plain form that the reader in `front/fortran/` takes."""
