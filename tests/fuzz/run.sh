# ./dev fuzz [TARGET...]: runs each libFuzzer target for FUZZ_SECONDS, under ASan and UBSan. What it
# learns stays in build/fuzz/, and so does an input that fails.

install "clang-19 libclang-rt-19-dev"
folder=${root:?}/tests/fuzz
mkdir -p "${builds:?}/fuzz"
cd "$builds/fuzz" || exit

clang++-19 -std=c++20 -O1 -gline-tables-only -fsanitize=fuzzer,address,undefined \
  -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS -I"$root/include" -isystem /usr/include/eigen3 \
  "$folder/fuzz.cpp" -o fuzz

[ $# -gt 0 ] || set -- "$folder"/seeds/*
for target in "${@##*/}"; do
  mkdir -p "$target"
  FUZZ_TARGET=$target ./fuzz -max_total_time="${FUZZ_SECONDS:-300}" -timeout=50 \
    -dict="$folder/$target.dict" -artifact_prefix="$target-" "$target" "$folder/seeds/$target"
done
