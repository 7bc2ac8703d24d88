#!/usr/bin/env bash
# set_up.sh FOLDER NAME true|false: makes the environment of NAME.yml in FOLDER/NAME. It asks first,
# unless the last argument is true. The grader runs this when no Python has Triton.
set -euo pipefail

here=$(dirname "${BASH_SOURCE[0]}")
root=$1
name=$2
# shellcheck source=grader/setup_packages.sh
source "$here/setup_packages.sh"
assume_yes=$3
# ./grade may have downloaded one for the course.
: "${MAMBA_EXE:=${GRADER_COURSE_DIR-}/build/micromamba}"

packages="Triton (1.5 GB)"
[[ $name == triton ]] || packages="Triton and PyTorch for the CPU (3 GB)"
confirm "no Python on this machine has the packages that this command needs. Install $packages from conda-forge into $root/$name?"
mkdir -p "$root/build" || die "cannot write in $root. XDG_CACHE_HOME can name another place."
exec 9>>"$root/build/lock"
flock -n 9 || { say "waiting for another grader to finish installing" && flock 9; }
make_conda_environment "$here/$name.yml" "$root/$name"
