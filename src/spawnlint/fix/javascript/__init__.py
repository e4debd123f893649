"""The fix in JavaScript and TypeScript."""
