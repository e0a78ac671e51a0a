# Sourced after common.sh: Debian's packages for an Arm architecture, arm64 or armhf, unpacked in a
# folder and not installed, and what meson needs to build against them.
# shellcheck shell=bash

declare -A triplets=([arm64]=aarch64-linux-gnu [armhf]=arm-linux-gnueabihf)
declare -A families=([arm64]=aarch64 [armhf]=arm)
# Those of the boards. qemu's default authenticates pointers, which is slow to emulate.
declare -A processors=([arm64]=cortex-a53 [armhf]=cortex-a7)

# foreign_apt ARCHITECTURE SYSROOT ARGUMENT...: an apt that believes that nothing is installed.
# Packages land in SYSROOT/apt/archives.
foreign_apt() (
   mkdir -p "$2"/apt/{lists,archives}/partial
   cd "$2/apt/archives" &&
      quietly apt-get -y -o APT::Architecture="$1" -o APT::Architectures="$1" \
         -o Dir::State="$2/apt" -o Dir::State::status=/dev/null -o Dir::Cache="$2/apt" \
         -o Debug::NoLocking=true "${@:3}"
)

# unpack_archives SYSROOT
unpack_archives() {
   local package
   for package in "$1"/apt/archives/*.deb; do
      dpkg-deb --extract "$package" "$1"
   done
}

# emulator ARCHITECTURE SYSROOT: its words, each in quotes. Programs run with the cross compiler's own
# C library.
emulator() {
   local triplet=${triplets[$1]}
   local words=("qemu-${families[$1]}" -cpu "${processors[$1]}" -L "/usr/$triplet"
      -E "LD_LIBRARY_PATH=/usr/$triplet/lib:$2/usr/lib/$triplet")
   echo "${words[*]@Q}"
}

# write_cross_file ARCHITECTURE SYSROOT
write_cross_file() {
   local triplet=${triplets[$1]} family=${families[$1]} wrapper
   wrapper=$(emulator "$@")
   cat >"$2/cross.ini" <<END
[binaries]
c = '$triplet-gcc'
ar = '$triplet-ar'
strip = '$triplet-strip'
pkgconfig = 'pkg-config'
exe_wrapper = [${wrapper//"' '"/"', '"}]

[built-in options]
c_link_args = ['-L$2/usr/lib/$triplet']

[properties]
sys_root = '$2'
pkg_config_libdir = ['$2/usr/lib/$triplet/pkgconfig', '$2/usr/share/pkgconfig']

[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$family'
endian = 'little'
END
}

# prepare_sysroot ARCHITECTURE SYSROOT FILL PACKAGE...: calls FILL with the other arguments, unless
# the folder already has these packages.
prepare_sysroot() {
   mkdir -p "$2"
   (
      flock 9
      [[ $(cat "$2/packages" 2>/dev/null) != "${*:4}" ]] || exit 0
      foreign_apt "$1" "$2" update
      "$3" "$1" "$2" "${@:4}"
      rm -r "$2/apt"
      write_cross_file "$1" "$2"
      echo "${*:4}" >"$2/packages"
   ) 9>"$2/lock"
}
