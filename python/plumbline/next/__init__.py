"""Live programs and operators of gt4py.next."""
