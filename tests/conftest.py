pytest_plugins = ["spawnlint.testing.fixtures"]
