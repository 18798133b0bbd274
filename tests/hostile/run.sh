# ./dev hostile [NAME...]: builds the tests of this directory and NIST's under flags that users have,
# and runs them. Each program has a second unit, in which `min` and `max` are macros.

install "clang-19 libclang-rt-19-dev locales"
work=${builds:?}/hostile
mkdir -p "$work"
cd "$work" || exit

flags=(-std=c++20 -I"${root:?}/include" -I"$root/tests" -isystem /usr/include/eigen3 -pthread
  -DMLR_SOURCE_DIR="\"$root\"" -DMLR_HAS_GERMAN_LOCALE -DDOCTEST_CONFIG_SUPER_FAST_ASSERTS)

# The dependencies come first: their macros are not ours, and libstdc++ would undefine `min`.
grep -rhE '^#include <' "$root/include" | grep -vE '<(mlr/|mpi\.h|arm_|io\.h|share\.h)' |
  sort -u >dependencies.hpp
{
  echo '#include "dependencies.hpp"'
  echo '#define min(a, b) min_is_a_macro_here'
  echo '#define max(a, b) max_is_a_macro_here'
  (cd "$root/include" && printf '#include <%s>\n' mlr/*.hpp | grep -v mpi)
} >second.cpp
printf '#include "%s"\n' hostile/hostile_test.cpp model/nist_test.cpp >first.cpp
[ -d de_DE.UTF-8 ] || localedef -i de_DE -f UTF-8 ./de_DE.UTF-8

check_macros() {
  macros() { g++ "${flags[@]}" -dM -E "$1" | grep -vE '^#define (MLR_|min\(|max\()' | sort; }
  # Through files, because process substitution would hide a failure to compile.
  macros dependencies.hpp >macros-before.txt
  macros second.cpp >macros-after.txt
  diff macros-before.txt macros-after.txt
  if grep -rE '^# *(define|undef) ' "$root/include" | grep -v ' MLR_'; then return 1; fi
}

check_build() {
  local compiler=g++ options
  [[ $1 != clang-* ]] || compiler=clang++-19
  case ${1#*-} in
    fast-math) options=(-O2 -ffast-math) ;;
    ofast) options=(-Ofast -march=native) ;;
    contract) options=(-O2 -ffp-contract=fast -march=native -DEIGEN_DEFAULT_TO_ROW_MAJOR) ;;
    threads) options=(-fsanitize=thread) ;;
    *) echo "There is no build named $1" && return 2 ;;
  esac
  local skipped=()
  [ -d "$root/../shared/data/nist" ] || skipped=(--test-suite-exclude=shared)
  $compiler "${flags[@]}" -c "$root/tests/support/main.cpp" -o "$1-main.o"
  $compiler "${flags[@]}" "${options[@]}" first.cpp second.cpp "$1-main.o" -o "$1"
  LOCPATH=$work "./$1" "${skipped[@]}"
}

# Builds and runs a program of this directory.
check_program() {
  g++ "${flags[@]}" -O2 "$root/tests/$1" -o "$(basename "$1" .cpp)"
  "./$(basename "$1" .cpp)"
}

check_hostile() {
  case $1 in
    macros) check_macros ;;
    limits) check_program hostile/limits.cpp ;;
    *) check_build "$1" ;;
  esac
}

[ $# -gt 0 ] || set -- macros {gcc,clang}-{fast-math,ofast,contract} gcc-threads limits
run_each check_hostile "$@"
