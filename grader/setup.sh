# shellcheck shell=bash
# The slow half of ./grade, which sets `root` and `build`: choosing the tools that the grader
# needs, and building it.

: "${root:?}" "${build:?}"
# shellcheck source=grader/setup_packages.sh
source "$root/grader/setup_packages.sh"

grader_packages=(g++ binutils cmake ninja-build libfmt-dev libtomlplusplus-dev nlohmann-json3-dev
  libcxxopts-dev nettle-dev libseccomp-dev libcmark-gfm-dev libcmark-gfm-extensions-dev
  libarchive-dev)
test_packages=(catch2 libbenchmark-dev git python3 zsh curl wget)

# Runs a command while no other ./grade is setting up or building here.
with_lock() {
  [[ $OSTYPE == linux* ]] ||
    die "the grader needs Linux or WSL2. On macOS, use a Linux machine or container."
  { mkdir -p "$root/build" && : >>"$root/build/lock"; } 2>/dev/null ||
    die "cannot write in $root/build. Work in your own copy of the course."
  (
    flock -n 9 || { say "waiting for another ./grade to finish building" && flock 9; }
    : >"$log"
    "$@" 9>&-
  ) 9>>"$root/build/lock"
}

# Where the grader looks, in the same order.
nvcc_candidates() {
  local nvcc places=("$(command -v nvcc)" "${CONDA_PREFIX-}/bin/nvcc" /usr/local/cuda/bin/nvcc)
  [[ -z ${GRADER_NVCC-} ]] || places=("$GRADER_NVCC")
  for nvcc in "${places[@]}"; do
    [[ ! -x $nvcc ]] || readlink -f "$nvcc"
  done
}

# Saves a build that would be of no use. The trial that counts is the grader's own, in its sandbox.
some_nvcc_works() {
  local nvcc trial=$root/build/trial
  printf '%s\n' 'static_assert(__CUDACC_VER_MAJOR__ >= 12, "this nvcc is too old");' \
    '__global__ void trial() {}' >"$trial.cu"
  while read -r nvcc; do
    logged "$nvcc" -std=c++17 -ptx "$trial.cu" -o /dev/null && return
  done < <(nvcc_candidates)
  return 1
}

configure() {
  rm -rf "$build"
  have cmake && logged cmake -S "$root" -B "$build" --preset release "$@"
}

is_configured() {
  [[ -e $build/build.ninja && -e $build/CMakeCache.txt &&
    $(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt") -ef $root ]]
}

# Uses the machine's own nvcc and libraries, or sets `obstacle` to what stands in the way.
set_up_from_system() {
  local version
  obstacle="no nvcc was found"
  [[ -n $(nvcc_candidates) ]] || return 1
  obstacle="the compiler or libraries that the grader needs are missing"
  have g++ || install_packages "${grader_packages[@]}" || return 1
  version=$(${CXX:-g++} -dumpversion)
  if ((${version%%.*} < 12)); then
    obstacle="this machine has g++ $version, and the grader needs 12 or later"
    return 1
  elif ! some_nvcc_works; then
    obstacle="nvcc failed a trial compile ($(grep -m 1 -i error "$log" || echo "see $log"))"
    return 1
  fi
  configure || { install_packages "${grader_packages[@]}" && configure; } || return 1
  : >"$build/untried"
}

explain_what_to_install() {
  die "nothing was downloaded. To allow the download without a question, add --yes: ./grade doctor --yes" \
    "Or install micromamba, mamba or conda yourself, and run ./grade again." \
    "Or, on Debian 12+ or Ubuntu 24.04+, install CUDA 12 or later (it needs no GPU), and then:" \
    "  sudo apt-get install ${grader_packages[*]}"
}

# Conda's compilers do not work from a folder with spaces or unusual characters in its path.
conda_prefix() {
  local LC_ALL=C
  if [[ $root =~ ^[A-Za-z0-9_./-]+$ ]]; then
    printf '%s\n' "$root/build/env"
  else
    printf '%s\n' "${XDG_CACHE_HOME:-$HOME/.cache}/warpschool/env-$(cksum <<<"$root" | cut -d ' ' -f 1)"
  fi
}

set_up_from_conda() {
  local prefix
  prefix=$(conda_prefix)
  say "$obstacle."
  make_conda_environment "$root/environment.yml" "$prefix" || explain_what_to_install
  PATH=$prefix/bin:$PATH
  if ! configure -DCMAKE_CXX_COMPILER="$prefix/bin/g++" \
    -DCMAKE_PREFIX_PATH="$prefix" -DCMAKE_BUILD_RPATH="$prefix/lib"; then
    show_log
    die "CMake could not configure the build. The whole log is $log."
  fi
  printf '%s\n' "$prefix" >"$build/conda-prefix"
}

set_up() {
  local obstacle
  if ! is_configured; then
    say "setting up, which happens once"
    set_up_from_system || set_up_from_conda
  elif [[ -e $build/conda-prefix ]] &&
    ! environment_matches "$root/environment.yml" "$(<"$build/conda-prefix")"; then
    obstacle="the conda environment is out of date"
    set_up_from_conda
  else
    use_conda_environment
  fi
}

# One for each core, as far as there is memory for them.
job_count() {
  awk -v cores="$(nproc)" '/^MemTotal:/ {
    jobs = int($2 / 900000)
    print jobs < 1 ? 1 : jobs < cores ? jobs : cores
  }' /proc/meminfo
}

# Reads Ninja's output. A terminal gets one line that changes, and a pipe a line for each tenth.
show_progress() {
  local line percent shown=-1
  while IFS= read -r line; do
    [[ $line =~ ^\[([0-9]+)/([0-9]+)\]\ (Building|Linking) ]] || continue
    percent=$((100 * BASH_REMATCH[1] / BASH_REMATCH[2]))
    if [[ -t 2 ]]; then
      printf '\rgrade: building %3d%% (%d of %d) ' "$percent" "${BASH_REMATCH[@]:1:2}" >&2
    elif ((percent / 10 > shown)); then
      say "building $percent%"
    fi
    shown=$((percent / 10))
  done
  [[ ! -t 2 ]] || ((shown < 0)) || echo >&2
}

try_building() {
  NINJA_STATUS='[%f/%t] ' cmake --build "$build" --target "$1" \
    --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(job_count)}" </dev/null 2>&1 |
    tee -a "$log" | show_progress
}

build_target() {
  : >"$build/building" # A file that changes from now on makes the grader stale again.
  # A newer version of the course may need a package more.
  if ! try_building "$1" &&
    ! { [[ ! -e $build/conda-prefix ]] && install_packages "${grader_packages[@]}" &&
      try_building "$1"; }; then
    show_log
    die "the build failed. The whole log is $log." "Remove $root/build to start the set-up again."
  fi
  mv "$build/building" "$build/fresh"
}

build_grader() {
  local obstacle="this machine's compilers failed a trial in the sandbox (see $log)"
  is_fresh && return # Another ./grade did it while we waited.
  set_up
  build_target grader
  if [[ -e $build/untried ]] && ! logged "$build/bin/grader" doctor; then
    rm "$build/fresh"
    set_up_from_conda
    build_target grader
  fi
  rm -f "$build/untried"
}

has_test_framework() { ! grep -q '^Catch2_DIR.*NOTFOUND' "$build/CMakeCache.txt"; }

build_tests() {
  local obstacle="the tests need ${test_packages[*]}"
  set_up
  if ! { has_test_framework && have git && have python3; }; then
    { install_packages "${test_packages[@]}" && logged cmake "$build" && has_test_framework; } ||
      set_up_from_conda
  fi
  build_target all
}

# Its arguments go to ctest. Tests that need a browser, Slurm or Triton are steps of .ci/run instead.
selftest() {
  local argument arguments=()
  for argument; do
    [[ $argument == --yes ]] || arguments+=("$argument")
  done
  with_lock build_tests
  use_conda_environment
  exec ctest --test-dir "$build" --parallel "$(job_count)" --output-on-failure --no-tests=error \
    --label-exclude '^(browser|slurm|triton)$' "${arguments[@]}"
}
