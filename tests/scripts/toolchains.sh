# ./dev toolchains [NAME...]: the tests with other compilers, libraries and processors. It needs
# Debian 12 on x86-64. OPTIMISE replaces -O0, and TEST_FILES (globs in tests/, joined by ;) takes
# only some tests.
: "${root:?}" "${builds:?}"

names=(aarch64 newest_gcc mingw libcxx clang gcc12 portable)
[ $# -eq 0 ] || names=("$@")

# Each toolchain_NAME installs what it needs, and adds to `flags` and `options`.

# Eigen 5 and a new Boost. With only Boost's headers, CMake would take the system's Boost.
new_libraries() {
  local prefix
  prefix=$(conda_prefix libraries eigen=5 libboost-devel fast_float doctest nlohmann_json)
  options+=(-DCMAKE_PREFIX_PATH="$prefix")
}

toolchain_gcc12() {
  install g++-12
  options+=(-DCMAKE_CXX_COMPILER=g++-12)
}

toolchain_newest_gcc() {
  local prefix
  prefix=$(conda_prefix gcc gxx_linux-64)
  new_libraries
  options+=(-DCMAKE_CXX_COMPILER="$prefix/bin/x86_64-conda-linux-gnu-g++")
}

toolchain_clang() {
  install clang-19
  options+=(-DCMAKE_CXX_COMPILER=clang++-19)
}

toolchain_libcxx() {
  local prefix
  prefix=$(conda_prefix clang clangxx=22 libcxx-devel=22)
  new_libraries
  flags+=" -stdlib=libc++"
  options+=(-DCMAKE_CXX_COMPILER="$prefix/bin/clang++" -DCMAKE_BUILD_RPATH="$prefix/lib")
}

toolchain_aarch64() {
  install "g++-aarch64-linux-gnu qemu-user"
  new_libraries
  options+=(-DCMAKE_CXX_COMPILER=aarch64-linux-gnu-g++ -DCMAKE_SYSTEM_NAME=Linux
    -DCMAKE_SYSTEM_PROCESSOR=aarch64
    -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-aarch64;-L;/usr/aarch64-linux-gnu")
}

toolchain_mingw() {
  install "g++-mingw-w64-x86-64-posix clang-19 lld-19"
  new_libraries
  options+=(-DCMAKE_CXX_COMPILER=x86_64-w64-mingw32-g++-posix -DCMAKE_SYSTEM_NAME=Windows
    -DCMAKE_EXE_LINKER_FLAGS=-static
    -DCMAKE_CXX_COMPILER_LAUNCHER="$root/tests/scripts/assemble_with_clang.sh"
    -DCMAKE_CXX_LINKER_LAUNCHER="$root/tests/scripts/link_with_lld.sh")
}

# What MSVC sees of mlr: no GNU extensions, nothing of Linux, and the macros of <windows.h>.
# Other libraries' headers come first, so that they are not misled.
toolchain_portable() {
  local prelude=$builds/portable.hpp
  mkdir -p "$builds"
  {
    echo '#if __has_include(<Eigen/Core>) && __cplusplus >= 202002L'
    grep -rhE '^#include <' "$root"/{include,tests} --include='*.[chi]pp' |
      grep -vE '<(mlr/|mpi|doctest|io\.h|share\.h)' | sort -u
    echo '#pragma push_macro("__GNUC__")'
    printf '#undef %s\n' __GNUC__ __linux__
    printf '#define %s\n' 'min(a, b) min_is_a_macro' 'max(a, b) max_is_a_macro' near far 'small char'
    (cd "$root/include" && find mlr -name '*.hpp' | grep -vE 'mpi\.hpp|abi_guard|/impl/' | sed 's/.*/#include <&>/')
    printf '#undef %s\n' min max near far small
    echo '#pragma pop_macro("__GNUC__")'
    printf '#ifdef MLR_HAS_VECTORS\n#error The vector extensions are still in use\n#endif\n#endif\n'
  } >"$prelude"
  flags+=" -include $prelude"
}

prepare() {
  flags=${OPTIMISE:--O0}
  options=(-DMLR_TEST_FILES="${TEST_FILES:-}" -DMLR_HEADER_ONLY_TESTS=ON -DMLR_WITH_MPI=OFF)
  "toolchain_$1"
  flags+=" -Werror" # Last, because CMake's probes drop the word after it.
}

test_toolchain() {
  prepare "$1"
  if [ "$1" = mingw ]; then
    configure_tests "$1" "$flags" "${options[@]}"
    build "$1"
  else
    run_tests "$1" "$flags" "${options[@]}"
  fi
}

# Package managers do not run side by side, so all is installed first.
install_basics
for name in "${names[@]}"; do prepare "$name"; done
run_each test_toolchain "${names[@]}"
