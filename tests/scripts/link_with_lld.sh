#!/bin/sh
# A linker launcher for MinGW. Its GNU ld takes many minutes over the tests' template instances, and
# Debian's MinGW g++ cannot be told to use another linker.
shift
exec clang++-19 --target=x86_64-w64-mingw32 -fuse-ld=lld -pthread -Qunused-arguments "$@"
