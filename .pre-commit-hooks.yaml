- id: spawnlint
  name: spawnlint
  description: Find unsafe process spawning in Python, JavaScript and TypeScript.
  entry: spawnlint --force-exclude
  args: ["--"] # a file's name may start with a dash
  language: python
  language_version: python3 # the Python that runs pre-commit; the project's default may be too old
  # pre-commit has no file type for .mts and .cts. A name without an extension may be a script.
  types: [text]
  files: &sources '\.(py[iw]?|ipynb|[cm]?[jt]s|[jt]sx|vue|svelte|astro)$|(^|/)[^./]+$'
  require_serial: true # spawnlint starts its own workers

- id: spawnlint-fix
  name: spawnlint --fix
  description: Apply spawnlint's safe fixes, and report what remains.
  entry: spawnlint --force-exclude --fix
  args: ["--"]
  language: python
  language_version: python3
  types: [text]
  files: *sources
  require_serial: true
