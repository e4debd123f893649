"""Working out the fix that wraps a call, and where its helper goes. `rewriting` applies it."""
