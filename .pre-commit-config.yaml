# The hook as it is in this working tree: activate .venv first.
repos:
  - repo: local
    hooks:
      - id: spawnlint
        name: spawnlint
        entry: spawnlint --force-exclude --
        language: system
        types: [text]
        require_serial: true
