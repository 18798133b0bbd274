#!/usr/bin/env bash
# Times the compiler on the programs in compile_time/, against the README's job written by hand, and
# prints rows like those of the other benchmarks. The ratio is the peer's time over mlr's, so a
# target of twice the time is 0.5. Times are processor times, the best of ROUNDS.
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
read -ra eigen < <(pkg-config --cflags eigen3)
mpi=()
if pkg-config --exists mpi-c; then read -ra mpi < <(pkg-config --cflags mpi-c); fi

# measure_milliseconds FILE [FLAGS]
measure_milliseconds() {
  local TIMEFORMAT='%U %S' round
  for ((round = 0; round < ${ROUNDS:-1}; round++)); do
    { time "${CXX:-c++}" -std=c++20 -O2 -DNDEBUG -I "$here/../include" "${eigen[@]}" \
      "${@:2}" -c "$here/compile_time/$1" -o /dev/null 2>&3; } 3>&2 2>&1 || exit
  done | awk '{ print ($1 + $2) * 1000 }' | sort -n | sed -n 1p
}

# print_row WORKLOAD TARGET FILE [FLAGS]
print_row() {
  local own
  own=$(measure_milliseconds "${@:3}")
  awk -v workload="$1" -v target="$2" -v peer="$by_hand" -v own="$own" 'BEGIN {
    printf "| Compile %s | Eigen QR and Boost.Math by hand | %d ms | %d ms | %.2f | %s%s |\n",
      workload, peer, own, peer / own, target, (peer / own < target ? " (short)" : "")
  }'
}

# print_compiled_row WORKLOAD FILE [FLAGS]
print_compiled_row() { print_row "$1 with mlr::compiled" 1.67 "${@:2}" -DMLR_COMPILED; }

by_hand=$(measure_milliseconds by_hand.cpp)
print_row "the README example, header-only" 0.5 readme.cpp
print_row "one ols call, header-only" 1 ols.cpp
print_compiled_row "the README example" readme.cpp
print_compiled_row "one ols call of fixed size" fixed_ols.cpp

# Each file is named after an entry header, and makes many of its calls. Together they make all.
for file in "$here"/compile_time/calls/*.cpp; do
  name=$(basename "$file" .cpp)
  [ "$name" != mpi ] || [ ${#mpi[@]} -gt 0 ] || continue
  print_compiled_row "the calls in $name.cpp" "calls/$name.cpp" -DOMPI_SKIP_MPICXX "${mpi[@]}"
done
