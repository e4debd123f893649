# Source this file: it installs the programs that the tests drive, once, and tells the tests where they are.
spawnlint_tools="${XDG_CACHE_HOME:-$HOME/.cache}/spawnlint-ci"

install_from_conda_forge() {
  local folder="$spawnlint_tools/$1" && shift
  [ "$(cat "$folder/installed" 2>/dev/null)" = "$*" ] && return
  rm -rf "$folder"
  micromamba create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" &&
    echo "$*" >"$folder/installed"
}
install_from_conda_forge new nodejs 'python>=3.14'
install_from_conda_forge old nodejs=18 python=3.8
install_from_conda_forge programs actionlint bun deno nvim uv
install_from_conda_forge emacs emacs

# Only these go on PATH, so that `node` and `python3` stay the machine's own.
mkdir -p "$spawnlint_tools/bin"
ln -sf "$spawnlint_tools"/programs/bin/{actionlint,bun,deno,nvim,uv} "$spawnlint_tools/emacs/bin/emacs" "$spawnlint_tools/bin"
export PATH="$spawnlint_tools/bin:$PATH"
export SPAWNLINT_TEST_NODES="$spawnlint_tools/old/bin/node:$spawnlint_tools/new/bin/node"
export SPAWNLINT_TEST_PYTHONS="$spawnlint_tools/old/bin/python:$spawnlint_tools/new/bin/python"
