# shellcheck shell=bash
# Asking the user, and installing: Debian's packages, micromamba and conda environments.

: "${root:?}"
assume_yes=false
log=$root/build/setup.log

say() { printf 'grade: %s\n' "$*" >&2; }
have() { command -v "$1" >/dev/null; }

# Exit code 3 is the grader's own for "could not be graded".
die() {
  say "$1"
  (($# == 1)) || printf '  %s\n' "${@:2}" >&2
  exit 3
}

confirm() {
  local answer
  [[ $assume_yes == false ]] || return 0
  [[ -t 0 && -t 2 ]] || return 1
  read -r -p "grade: $1 [Y/n] " answer && [[ $answer != [Nn]* ]]
}

logged() { "$@" </dev/null >>"$log" 2>&1; }

show_log() { tail -n 30 "$log" | cut -c 1-300 >&2; }

missing_packages() {
  local package
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
      printf '%s\n' "$package"
  done
}

# Installs those of the Debian or Ubuntu packages that are missing. Fails if it cannot, or may not.
install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=120)
  have apt-get || return 1
  mapfile -t missing < <(missing_packages "$@")
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    have sudo && confirm "install ${missing[*]} with sudo?" && sudo true || return 1
    apt=(sudo "${apt[@]}")
  fi
  say "installing ${missing[*]}"
  logged "${apt[@]}" update || true # One unreachable source need not stop us.
  logged "${apt[@]}" install -y --no-install-recommends "${missing[@]}" && return
  show_log
  return 1
}

# To change the release, take each sum from its makers' file micromamba-PLATFORM.sha256.
fetch_micromamba() {
  local release=2.9.0-0 file=$root/build/micromamba platform sum url
  case $(uname -m) in
    x86_64) platform=64 sum=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3 ;;
    aarch64) platform=aarch64 sum=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7 ;;
    *) die "the grader runs on x86_64 and aarch64, not on $(uname -m)." ;;
  esac
  url=${GRADER_MICROMAMBA_MIRROR:-https://github.com/mamba-org/micromamba-releases/releases/download}
  url+=/$release/micromamba-linux-$platform
  say "micromamba can install the tools from conda-forge (about 2 GB), and needs no root."
  confirm "download it from $url?" || return 1
  have curl || have wget || install_packages curl ca-certificates ||
    die "downloading micromamba needs curl or wget. Install one, and run ./grade again."
  if have curl; then
    curl -fsSL --retry 2 --connect-timeout 30 -o "$file.part" "$url"
  else
    wget -nv --tries 3 --timeout 30 -O "$file.part" "$url"
  fi </dev/null >&2 || die "could not download $url." \
    "Check the network, or install micromamba, mamba or conda, and run ./grade again."
  if [[ $(sha256sum <"$file.part") != "$sum "* ]]; then
    rm "$file.part"
    die "the file from $url has the wrong checksum, so it was removed." "Its SHA-256 must be $sum."
  fi
  chmod +x "$file.part" && mv "$file.part" "$file"
}

# The shell functions of these names do not reach a script, but their settings do.
conda_program() {
  local program
  for program in micromamba "${MAMBA_EXE-}" mamba conda "${CONDA_EXE-}" "$root/build/micromamba"; do
    command -v "$program" && return
  done
  return 1
}

# A finished environment holds a copy of its description, so an interrupted one starts again.
environment_matches() { cmp -s "$1" "$2/environment.yml"; }

# Makes the environment that a file describes, in a folder. Fails if we may not get a conda program.
make_conda_environment() {
  local program
  environment_matches "$1" "$2" && return
  conda_program >/dev/null || fetch_micromamba || return 1
  program=$(conda_program)
  say "fetching the tools of ${1##*/} from conda-forge into $2"
  rm -rf "$2"
  CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$program" env create -p "$2" -f "$1" </dev/null >&2 ||
    die "${program##*/} could not make the environment."
  cp "$1" "$2/environment.yml"
}
