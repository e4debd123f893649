"""Which file of the project an import names. Everything here works on bytes and paths, with no parser."""
