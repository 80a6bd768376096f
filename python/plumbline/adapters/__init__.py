"""Other people's compilers, each behind the backend protocol."""
