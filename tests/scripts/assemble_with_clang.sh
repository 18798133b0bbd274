#!/bin/sh
# A compiler launcher for MinGW. Debian's GNU as holds only 10 MB of section names, and the tests as
# one unit have more. So g++ stops at assembly, and Clang assembles that.
set -e
previous=
for argument; do
  [ "$previous" != -o ] || object=$argument
  previous=$argument
done
"$@" -S -fno-ident
# Clang refuses a second .linkonce for the same section, and the marks around inline assembly.
awk '$1 == ".section" { name = $2 } /^\/(NO_)?APP/ { next } $1 != ".linkonce" || !seen[name]++' \
  "${object:?}" >"$object.s"
clang-19 --target=x86_64-w64-mingw32 -c "$object.s" -o "$object"
rm "$object.s"
