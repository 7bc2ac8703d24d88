#!/usr/bin/env bash
# Gradescope runs this once, as root, to make the image that grades every submission.
set -euo pipefail
umask 022

root=${AUTOGRADER_ROOT:-/autograder}
source=$root/source
checkout=$source/warpschool

# Without Landlock, file modes are all that keeps a submission from the keys.
close_secrets() {
  local path
  for path in "$source/private" "$checkout/grader" "$checkout/bench" "$root"/*.zip \
    "$root/../tmp/autograder.zip"; do
    [[ ! -e $path ]] || chmod go-rwx "$path"
  done
}

has_this_grader() {
  local version
  version=$(sed -n 's/^project(warpschool VERSION \([0-9.]*\).*/\1/p' "$checkout/CMakeLists.txt")
  [[ $(grader --version 2>/dev/null) == "warpschool $version" ]]
}

# Ubuntu 22.04 has neither a new enough g++ nor nvcc, so ./grade takes them from conda-forge.
build_grader() {
  local build=$checkout/build/release
  # A container sees all of its host's cores and memory, and may use few of them.
  CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-2} bash "$checkout/grade" doctor --yes
  [[ ! -e $build/conda-prefix ]] || PATH=$(<"$build/conda-prefix")/bin:$PATH
  PATH=$build/bin:$PATH
}

close_secrets
has_this_grader || build_grader
printf '%s\n' "$PATH" >"$source/path"

# This proves that the image can grade, and leaves each lesson's cases compiled.
mapfile -t lessons <"$source/lessons"
export GRADER_CACHE_DIR=${GRADER_CACHE_DIR:-$source/private/cache}
grader check "${lessons[@]}" --solution --backend sim --course "$source/private/course"

# --yes installs Triton, in a folder that the sandbox's own user can read.
mapfile -t lessons <"$source/triton-lessons"
((${#lessons[@]} == 0)) || XDG_CACHE_HOME=$source/tools grader check "${lessons[@]}" --solution \
  --triton --yes --backend sim --course "$source/private/course"
