"""From paths to findings: the prefilter, one source, one file, many files."""
