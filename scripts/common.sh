# Sourced by the other scripts: what each job needs from Debian 12, and how to install and build.
# Nothing here writes to standard output or reads standard input, which belong to the caller.
# shellcheck shell=bash

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")

# need JOB: installs that job's packages, if any is missing.
need() {
   local packages package missing=() as_root=()
   case $1 in
   build) packages=(meson ninja-build pkg-config gcc g++ libxxhash-dev glslang-dev spirv-headers
      libcjson-dev libdrm-dev libpng-dev) ;;
   test) packages=(libcmocka-dev piglit virgl-server libegl-mesa0 libegl1 libgl1-mesa-dri
      spirv-tools glslang-tools python3 locales xvfb xauth glmark2-es2-x11 waffle-utils
      libglx-mesa0 libgles2 llvm-14 libclc-15 llvm-spirv-14 clang-14 git
      time groff-base chromium) ;;
   arm64) packages=(gcc-aarch64-linux-gnu libstdc++-12-dev-arm64-cross qemu-user) ;;
   armhf) packages=(gcc-arm-linux-gnueabihf libstdc++-12-dev-armhf-cross qemu-user) ;;
   fuzz) packages=(clang-14 libclang-rt-14-dev libomp-14-dev) ;;
   wine)
      packages=(wine wine64 gcc-mingw-w64-x86-64-win32)
      command -v npm >/dev/null || packages+=(npm) # Debian's would displace another Node.js
      ;;
   lint) packages=(git clang-format clang-tidy shellcheck flake8 mypy) ;;
   esac

   local installed
   installed=$(dpkg-query -W -f '${db:Status-Status}:${Package} ' "${packages[@]}" 2>/dev/null || true)
   for package in "${packages[@]}"; do
      [[ " $installed" == *" installed:$package "* ]] || missing+=("$package")
   done
   ((${#missing[@]})) || return 0

   echo "Installing ${missing[*]}" >&2
   ((EUID == 0)) || as_root=(sudo)
   local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
   "${apt[@]}" update >&2 </dev/null
   "${apt[@]}" install --no-install-recommends "${missing[@]}" >&2 </dev/null
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
   local output
   output=$("$@" 2>&1 </dev/null) || {
      echo "$output" >&2
      return 1
   }
}

# configure FOLDER OPTION...: sets a build folder up, unless it already has these options.
configure() {
   local folder=$root/$1 again=()
   shift
   if [[ -f $folder/build.ninja ]]; then
      [[ $(cat "$folder/options" 2>/dev/null) != "$*" ]] || return 0
      again=(--reconfigure)
   fi
   quietly meson setup "${again[@]}" "$@" "$folder" "$root" && echo "$*" >"$folder/options"
}

# [ninja_target=NAME] build FOLDER OPTION...: the lock lets several scripts start at once.
build() {
   need build
   mkdir -p "$root/$1"
   (
      flock 9
      configure "$@" && quietly ninja -C "$root/$1" "${ninja_target:-all}"
   ) 9>"$root/$1/lock"
}

# build_command: build/gallite, optimised across files. Each further link would repeat that work.
build_command() {
   ninja_target=gallite build build --buildtype=release -Db_lto=true
}

# build_with_tests FOLDER OPTION...: data in ../shared adds tests, but none needs it to be there.
build_with_tests() {
   local shared=
   [[ ! -d $root/../shared ]] || shared=$(realpath "$root/../shared")
   need test
   build "$@" -Dtests=true -Dshared="$shared"
}
