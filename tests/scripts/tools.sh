# What ./dev and .ci/run share: installing tools, which they announce, and running checks.

jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}

has() { command -v "$1" >/dev/null; }

as_root() { if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi; }

# install APT_PACKAGES [DNF_PACKAGES PACMAN_PACKAGES BREW_PACKAGES]
# shellcheck disable=SC2086  # Each argument is a list of words.
install() {
  if has apt-get; then
    local package missing=""
    for package in $1; do
      [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] ||
        missing+=" $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing with apt-get:$missing"
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
  elif has dnf && [ $# -gt 1 ]; then
    echo "Installing with dnf: $2"
    as_root dnf install -y $2
  elif has pacman && [ $# -gt 1 ]; then
    echo "Installing with pacman: $3"
    as_root pacman -S --needed --noconfirm $3
  elif has brew && [ $# -gt 1 ]; then
    echo "Installing with brew: $4"
    brew install $4
  else
    echo "Please install the equivalents of these Debian packages: $1"
    exit 1
  fi
} >&2

install_basics() {
  install "g++ cmake ninja-build libeigen3-dev libboost-dev libfast-float-dev nlohmann-json3-dev doctest-dev" \
    "gcc-c++ cmake ninja-build eigen3-devel boost-devel fast_float-devel json-devel doctest-devel" \
    "gcc cmake ninja eigen boost fast_float nlohmann-json doctest" \
    "cmake ninja eigen boost fast_float nlohmann-json doctest"
}

install_ci_tools() {
  install "git pkg-config shellcheck clang-format-19 clang-tidy-19 openmpi-bin libopenmpi-dev" \
    "git pkgconf ShellCheck clang-tools-extra openmpi-devel" \
    "git pkgconf shellcheck clang openmpi" \
    "git pkgconf shellcheck llvm@19 open-mpi"
}

# Prints the path of a Clang tool, of version 19 if possible: formatting differs between versions.
clang_tool() {
  has "$1-19" || install_ci_tools
  command -v "$1-19" || command -v "$1"
}

# conda_prefix NAME PACKAGE...: prints a directory that holds these packages from conda-forge.
conda_prefix() {
  local prefix=${TOOLS_DIR:-${builds:?}/tools}/$1
  if [ ! -s "$prefix/conda-meta/history" ]; then
    if ! has micromamba; then
      echo "Please install micromamba, or run: conda create -p $prefix -c conda-forge ${*:2}" >&2
      return 1
    fi
    echo "Installing with micromamba into $prefix: ${*:2}" >&2
    micromamba create -y -q -p "$prefix" -c conda-forge "${@:2}" >&2 || return
  fi
  echo "$prefix"
}

# run_one FUNCTION NAME: calls the function in a shell that stops at the first error, and keeps its
# output back unless it fails or this is CI. Bash would ignore `set -e` inside a condition.
run_one() {
  local output status
  SECONDS=0
  set +e
  output=$(set -e; "$1" "$2" 2>&1)
  status=$?
  if [ $status -eq 0 ]; then
    printf '%s%s: passed in %s s\n' "${CI:+$output$'\n'}" "$2" $SECONDS
  else
    printf '%s\n%s: FAILED after %s s\n' "$output" "$2" $SECONDS
  fi
  return $status
}

# run_each FUNCTION NAME...: does that for each name, JOBS at a time, with one build job for each.
run_each() {
  local name process processes=() failed=0
  for name in "${@:2}"; do
    while [ "$(jobs -rp | wc -l)" -ge "$jobs" ]; do sleep 1; done
    JOBS=1 jobs=1 run_one "$1" "$name" &
    processes+=($!)
  done
  for process in "${processes[@]}"; do wait "$process" || failed=$((failed + 1)); done
  echo "$(($# - 1 - failed)) passed, $failed failed"
  [ $failed -eq 0 ]
}
