"""What rules may know about a file. Each fact is worked out when a rule first asks for it."""
