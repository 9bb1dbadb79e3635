#!/usr/bin/env bash
# Installs the command from git and from packaged crates, and uses the library, all outside the checkout.
# The git install takes the last commit; the packages take the files as they are.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export CARGO_TARGET_DIR="$root/target/packages" CARGO_PROFILE_DEV_DEBUG=0

expect() {
  [ "$1" = "$2" ] || { echo "packages: got '$1', not '$2'" >&2; exit 1; }
}

# Assembling, disassembling and explaining, and the files that the kernel compiler has built in.
try_command() {
  local opscope="$1/bin/opscope" kernel=$'def f(x):\n    x = math.exp(x)'
  expect "$(echo s_endpgm | "$opscope" asm --arch gfx900 --emit hex -)" "00 00 81 bf"
  expect "$(echo 0xbf810000 | "$opscope" disasm --arch gfx900 - 2>/dev/null | grep -c s_endpgm)" 1
  expect "$("$opscope" explain --arch sm_52 --json 'FADD R9, R9, -24' | grep -c '"meaning":"-24.0"')" 1
  expect "$(echo "$kernel" | "$opscope" compile --target gen9 - | grep -c math.exp)" 1
}

cd "$root"
mapfile -t crates < <(sed -sn '/^\[package\]/{n;s/^name = "\(.*\)"/\1/p}' core/*/Cargo.toml)
RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps --package opscope --package opscope-model
rm -rf "$CARGO_TARGET_DIR/package"
cargo package --locked --allow-dirty --no-verify --no-metadata "${crates[@]/#/--package=}"

# The unpacked crates stand in for a registry.
cd "$work"
echo "[patch.crates-io]" >unpacked.toml
for crate in "${crates[@]}"; do
  mkdir "$crate"
  tar -xzf "$CARGO_TARGET_DIR/package/$crate"-[0-9]*.crate -C "$crate" --strip-components 1
  cmp "$crate/LICENSE-MIT" "$root/LICENSE-MIT"
  cmp "$crate/LICENSE-APACHE" "$root/LICENSE-APACHE"
  if [ "$crate" != opscope-cli ]; then echo "$crate = { path = \"$work/$crate\" }" >>unpacked.toml; fi
done
cargo install --config "$work/unpacked.toml" --debug --root from-crates --path opscope-cli
try_command from-crates

cargo install --locked --debug --root from-git --git "file://$root" --rev "$(git -C "$root" rev-parse HEAD)" opscope-cli
try_command from-git

# The program in the manual, with every feature; then the library with none, and with each alone.
cargo new --vcs none user
cd user
mkdir .cargo
cp ../unpacked.toml .cargo/config.toml
echo 'opscope = { version = "*", default-features = false }' >>Cargo.toml
sed -n '/^```rust/,/^```/{/^```/!p}' "$root/docs/installing.md" >src/main.rs
expect "$(cargo run --features opscope/default | head -n 1)" "[00, 00, 81, bf]"
for feature in "" $(sed -n 's/^default = //p' "$root/core/opscope/Cargo.toml" | tr -d '[]",'); do
  cargo check --features "${feature:+opscope/$feature}"
done
echo "packages: all work"
