#!/bin/sh
# Times the mandelbrot example on each C++ target, on one thread. Usage: run.sh PATH-TO-OPSCOPE
set -eu
here=$(dirname "$0")
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
for target in generic sse4.2 avx2; do
  "$1" compile --target "$target" --threads 1 --out-dir "$work/$target" "$here/../examples/mandelbrot.py"
  "$work/$target/build.sh"
done
"${CXX:-g++}" -O2 "$here/time.cpp" -ldl -o "$work/time"
cd "$work"
./time generic sse4.2 avx2
