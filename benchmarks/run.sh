# ./dev bench [--quick] [SUITE...]: installs the peers, runs the suites in both builds, and writes
# one table and one chart to build/bench/. A quick run uses the -O2 build and leaves out the sweeps.

libraries=$(conda_prefix peer-libraries openblas gsl mlpack armadillo cereal ensmallen)
r=$(conda_prefix peer-r r-base r-fixest r-data.table r-leaps r-sandwich r-car r-lmtest)
python=$(conda_prefix peer-python python statsmodels)
results=${builds:?}/bench
mkdir -p "$results"
rm -f "$results"/{plain,native}.md

flavours=(plain native)
if [ "${1:-}" = --quick ]; then
  flavours=(plain)
  [ $# -gt 1 ] || set -- --quick dense inner_loops models csv lm_csv selection rolling influence
fi

build_flavour() {
  local flags="-O2 -DNDEBUG"
  [ "$1" = plain ] || flags="-O3 -march=native -DNDEBUG -DMLR_NATIVE"
  configure "bench/$1" -DCMAKE_CXX_FLAGS="$flags" -DMLR_BUILD_BENCHMARKS=ON -DMLR_PEERS="$libraries"
  cmake --build "$results/$1" --target mlr_benchmarks
}
run_each build_flavour "${flavours[@]}" >&2

for flavour in "${flavours[@]}"; do
  # Some machines set these two, and they handicap OpenBLAS.
  PATH=$python/bin:$r/bin:$PATH env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE \
    "$results/$flavour/benchmarks/mlr_benchmarks" "$@" | tee "$results/$flavour.md"
done
[ $# -gt 0 ] || "${root:?}/benchmarks/compile_time.sh" | tee -a "$results/plain.md"

"$python/bin/python3" "$root/benchmarks/report.py" "$results"
echo "Wrote $results/results.md and $results/speed.svg" >&2
