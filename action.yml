name: spawnlint
description: Find unsafe process spawning in JavaScript, TypeScript and Python, and annotate the pull request.
branding:
  icon: terminal
  color: purple

inputs:
  args:
    description: Paths and flags for spawnlint. Quotes group words; nothing is expanded.
    default: ""
  working-directory:
    description: The folder to run in.
    default: "."

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false # the job's later steps keep their own Python

    - id: install
      name: Install spawnlint
      shell: bash
      working-directory: ${{ github.action_path }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        folder=$(mktemp -d "$RUNNER_TEMP/spawnlint.XXXXXX")
        "$PYTHON" -I -m venv "$folder"
        if [ "$RUNNER_OS" = Windows ]; then python="$folder/Scripts/python"; else python="$folder/bin/python"; fi
        "$python" -I -m pip install --quiet --disable-pip-version-check --no-compile --constraint requirements.lock .
        echo "python=$python" >>"$GITHUB_OUTPUT"

    - name: Run spawnlint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        ARGS: ${{ inputs.args }}
      run: |
        "$PYTHON" -I -c '
        import os, shlex, sys
        from spawnlint.cli import main
        try:
            sys.argv[1:] = ["--output-format=github", *shlex.split(os.environ["ARGS"])]
        except ValueError as error:
            print(f"spawnlint: args: {error}", file=sys.stderr)
            sys.exit(2)
        sys.exit(main())
        '
