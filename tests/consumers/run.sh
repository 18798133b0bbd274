# ./dev consumers [ROUTE...]: builds and runs an outside program, in a temporary directory, by each way
# of getting mlr. Nothing is installed outside that directory but tools.
: "${root:?}"

routes=(install without_mpi fetch_content subdirectory archive debian pkg_config include_path conan vcpkg)
[ $# -eq 0 ] || routes=("$@")

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CMAKE_GENERATOR=Ninja CMAKE_BUILD_PARALLEL_LEVEL=1

fail() { echo "$1" >&2 && return 1; }

# Commits the files as they are now to a repository of their own, in which there is nothing built.
snapshot() {
  mkdir "$work/mlr"
  cp -R "$root"/{CMakeLists.txt,LICENSE,cmake,include} "$work/mlr"
  git -C "$work/mlr" init -q -b main
  git -C "$work/mlr" add .
  git -C "$work/mlr" -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false \
    commit -q -m Snapshot
}

# consume [CMAKE OPTIONS]
consume() {
  cmake -S . -B build "$@"
  cmake --build build
  ctest --test-dir build --verbose --no-tests=error
}

# expect_failure PATTERN COMMAND...: the command must fail, with output that matches the pattern.
expect_failure() {
  if "${@:2}" >failure.log 2>&1; then fail "expected a failure of: ${*:2}"; fi
  grep "$1" failure.log || fail "expected '$1' in: $(cat failure.log)"
}

# As a parent project, after `consume`.
check_nothing_added() {
  if grep -E '^(MLR_|CPACK_|BUILD_TESTING|CMAKE_INSTALL_[A-Z]+DIR|doctest)' build/CMakeCache.txt; then
    fail "mlr added to its parent's cache"
  fi
  if grep -E 'FLAGS = .*-[WO]' build/build.ninja; then fail "mlr added flags to its parent"; fi
  ctest --test-dir build --show-only | grep -x 'Total Tests: 1' || fail "mlr added tests to its parent"
  cmake --install build --prefix installed
  [ ! -e installed ] || fail "mlr added to what its parent installs"
}

install_and_move() {
  cmake -S "$work/mlr" -B mlr-build -DCMAKE_INSTALL_PREFIX="$PWD/first"
  cmake --install mlr-build
  mv first moved
  rm -r mlr-build
}

# package GENERATOR
package() {
  cmake -S "$work/mlr" -B mlr-build
  cpack --config mlr-build/CPackConfig.cmake -G "$1"
}

make_recipes() {
  git -C "$work/mlr" archive --prefix=mlr/ -o "$PWD/source.tar.gz" HEAD
  cmake -DREPOSITORY=example/mlr -DARCHIVE=source.tar.gz -DURL="file://$PWD/source.tar.gz" \
    -DOUTPUT=recipes -P "$root/packaging/make_recipes.cmake"
}

# After `consume`: a program with other flags than mlr::compiled either works or fails to link.
check_compiled_flags() {
  local guard=mlr_compiled_needs_the_same_flags library=build/libmlr_compiled.a flag
  local compile=("${CXX:-c++}" -std=c++20 -DMLR_COMPILED -I moved/include -isystem /usr/include/eigen3
    -ffunction-sections -fdata-sections)
  local link=("${CXX:-c++}" -pthread "-Wl,--gc-sections" -o program)

  "${compile[@]}" -fsanitize=address -c main.cpp
  if "${link[@]}" -fsanitize=address main.o $library 2>link.log; then ./program; else grep -m 1 $guard link.log; fi

  # Only the second of two units has the flag. They include just the guard, to compile quickly.
  echo '#include <mlr/core/abi_guard.hpp>' >second.cpp
  echo 'int main() {}' | cat second.cpp - >first.cpp
  "${compile[@]}" -O2 -DNDEBUG -D_GLIBCXX_ASSERTIONS -c first.cpp
  "${link[@]}" first.o $library
  for flag in -DEIGEN_MALLOC_ALREADY_ALIGNED=0 -DEIGEN_MAX_ALIGN_BYTES=64 -DEIGEN_DONT_ALIGN \
    -DEIGEN_MAX_STATIC_ALIGN_BYTES=0 -DEIGEN_DEFAULT_DENSE_INDEX_TYPE=int -D_GLIBCXX_DEBUG; do
    "${compile[@]}" -O2 $flag -c second.cpp
    expect_failure $guard "${link[@]}" first.o second.o $library
  done
}

route_install() {
  install_and_move
  expect_failure 'apt-get install libeigen3-dev' \
    cmake -S . -B without -DCMAKE_PREFIX_PATH="$PWD/moved" -DCMAKE_DISABLE_FIND_PACKAGE_Eigen3=ON
  consume -DCMAKE_PREFIX_PATH="$PWD/moved" -DCOMPONENTS="json;mpi;compiled" \
    -DLINK="mlr::json;mlr::mpi;mlr::compiled"
  check_compiled_flags
}

# Only configures. With these options FindMPI runs and finds nothing, even where MPI is installed.
route_without_mpi() {
  local hide_mpi=(-DMPI_SKIP_COMPILER_WRAPPER=ON -DMPI_SKIP_GUESSING=ON -DMPI_ASSUME_NO_BUILTIN_MPI=ON
    -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DMPI_CXX_COMPILER:FILEPATH=)
  local advice='apt-get install libopenmpi-dev'

  cmake -S "$root" -B tests -DMLR_BUILD_TESTS=ON -DMLR_BUILD_EXAMPLES=ON "${hide_mpi[@]}"
  if grep -E -e '-o [^ ]*[/_]mpi[._/]' tests/compile_commands.json; then
    fail "without MPI, the build has units that include mpi.h"
  fi
  expect_failure "$advice" cmake tests -DMLR_REQUIRE_MPI=ON

  install_and_move
  local consumer=(cmake -S . -DCMAKE_PREFIX_PATH="$PWD/moved" -DCOMPONENTS=mpi)
  expect_failure "$advice" "${consumer[@]}" -B absent "${hide_mpi[@]}"
  # The consumer's own failed search leaves the target MPI::MPI_CXX behind.
  echo 'find_package(MPI)' >find_mpi.cmake
  expect_failure "$advice" "${consumer[@]}" -B absent -DCMAKE_PROJECT_INCLUDE="$PWD/find_mpi.cmake"
  expect_failure 'MPI, but 2.2 was found' "${consumer[@]}" -B outdated -DMPI_CXX_VERSION=2.2
}

route_fetch_content() {
  consume -DGIT_URL="file://$work/mlr"
  check_nothing_added
}

route_subdirectory() {
  consume -DSUBDIRECTORY="$work/mlr" -DLINK="mlr::json;mlr::mpi;mlr::compiled"
  check_nothing_added
}

route_archive() {
  package TGZ
  mkdir unpacked
  tar -xf mlr-*.tar.gz -C unpacked --strip-components=1
  consume -DCMAKE_PREFIX_PATH="$PWD/unpacked"
}

route_debian() {
  package DEB
  apt-get install --simulate ./libmlr-dev_*_all.deb
  dpkg-deb --extract libmlr-dev_*_all.deb unpacked
  consume -DCMAKE_PREFIX_PATH="$PWD/unpacked/usr"
}

route_pkg_config() {
  install_and_move
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$PWD/moved/share/pkgconfig pkg-config --cflags --libs mlr)
  "${CXX:-c++}" -std=c++20 main.cpp "${flags[@]}" -o consumer
  ./consumer
}

route_include_path() {
  "${CXX:-c++}" -std=c++20 -I "$work/mlr/include" -I /usr/include/eigen3 main.cpp -o consumer
  ./consumer
}

use_package_managers() {
  has conan && has vcpkg && return
  local prefix
  prefix=$(conda_prefix packagers conan vcpkg vcpkg-tool)
  export PATH=$PATH:$prefix/bin VCPKG_ROOT=$prefix/share/vcpkg
  # Without this, vcpkg's toolchain file tries to download the tool.
  ln -sf "$prefix/bin/vcpkg" "$VCPKG_ROOT/vcpkg"
}

# Conan and vcpkg run offline: the system's libraries stand in for the registries' packages.
route_conan() {
  make_recipes
  export CONAN_HOME=$PWD/conan-home
  conan profile detect
  conan remote remove '*'
  local reference version
  local options=(--no-remote --build=missing -s compiler.cppstd=20 -s build_type=Debug
    -o 'mlr/*:with_json=True')
  version=$(cat recipes/version)
  sed -n '/openmpi/d; s/.*self.requires("\([^"]*\)".*/\1/p' recipes/conan/all/conanfile.py | while read -r reference; do
    conan export "$root/tests/consumers/conan_stand_in.py" --name "${reference%/*}" \
      --version "$(grep -oE '[0-9][0-9.]*' <<<"${reference#*/}" | head -n 1)"
  done
  conan create recipes/conan/all --version "$version" "${options[@]}"
  conan install --requires "mlr/$version" -g CMakeDeps -g CMakeToolchain -of conan "${options[@]}"
  consume --toolchain "$PWD/conan/conan_toolchain.cmake" -DCMAKE_BUILD_TYPE=Debug \
    -DCOMPONENTS=json -DLINK="mlr::json;mlr::compiled"
}

route_vcpkg() {
  make_recipes
  export VCPKG_DISABLE_METRICS=1 VCPKG_FORCE_SYSTEM_BINARIES=1 VCPKG_BINARY_SOURCES=clear \
    VCPKG_DOWNLOADS=$PWD/downloads
  mkdir downloads
  cp source.tar.gz "downloads/example-mlr-v$(cat recipes/version).tar.gz"
  local port
  for port in boost-math eigen3 fast-float mpi nlohmann-json; do
    mkdir -p "stand-ins/$port"
    echo "{\"name\": \"$port\", \"version\": \"0\"}" >"stand-ins/$port/vcpkg.json"
    echo 'set(VCPKG_POLICY_EMPTY_PACKAGE enabled)' >"stand-ins/$port/portfile.cmake"
  done
  echo '{"dependencies": [{"name": "mlr", "features": ["json", "mpi"]}]}' >vcpkg.json
  consume --toolchain "$VCPKG_ROOT/scripts/buildsystems/vcpkg.cmake" \
    -DVCPKG_OVERLAY_PORTS="$PWD/recipes/vcpkg;$PWD/stand-ins" \
    -DVCPKG_INSTALL_OPTIONS="--no-downloads;--enforce-port-checks;--x-buildtrees-root=$PWD/trees;--x-packages-root=$PWD/packages" \
    -DCOMPONENTS="json;mpi" -DLINK="mlr::json;mlr::mpi"
}

# in_new_project ROUTE
in_new_project() {
  mkdir "$work/$1"
  cd "$work/$1" || return
  cp "$root"/tests/consumers/{CMakeLists.txt,main.cpp} "$root/examples/data/mtcars.csv" .
  "route_$1"
}

install_basics
install_ci_tools
[[ ${routes[*]} != *conan* && ${routes[*]} != *vcpkg* ]] || use_package_managers
snapshot
run_each in_new_project "${routes[@]}"
