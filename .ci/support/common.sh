# What every check starts with.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

root=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
host=$(rustc --print host-tuple)
libraries=(-p ecs -p ecs-derive -p ecs-egui -p ecs-lua -p ecs-net)
minimum_rust=$(sed -n 's/^rust-version = "\(.*\)"$/\1/p' Cargo.toml)
skipped=77

fail() {
    echo "error: $*" >&2
    exit 1
}

# Ends a check that cannot run on this machine, without counting it as passed.
skip() {
    echo "skipped: $*"
    exit $skipped
}

need_component() {
    cargo "$1" --version >/dev/null 2>&1 || rustup component add "$2"
}

# Switches to the oldest supported compiler, or skips the check.
need_minimum_rust() {
    [[ $(rustc --version) == "rustc $minimum_rust."* ]] && return
    local installed
    installed=$(rustup toolchain list 2>/dev/null | grep -om1 "^${minimum_rust}[.-][^ ]*") ||
        skip "needs Rust $minimum_rust, and this is $(rustc --version)"
    export RUSTUP_TOOLCHAIN=$installed
}

# Finds the standard library's source for `-Zbuild-std`, or installs it.
need_rust_src() {
    local library=lib/rustlib/src/rust/library version prefix
    [[ -d $(rustc --print sysroot)/$library ]] && return
    if ! command -v micromamba >/dev/null; then
        rustup component add rust-src
        return
    fi
    version=$(rustc --version | cut -d' ' -f2)
    prefix=$target/rust-src-$version
    [[ -d $prefix/$library ]] || micromamba create -qy -p "$prefix" -c conda-forge "rust-src=$version"
    export __CARGO_TESTS_ONLY_SRC_ROOT=$prefix/$library
}

# Prints the names of the library's test suites, but for those that only drive the compiler.
suites() {
    local path
    for path in tests/tests/*.rs tests/tests/*/main.rs; do
        [[ -f $path && $path != */compile_fail* ]] && basename "${path%/main.rs}" .rs
    done
    true
}

# Runs the named checks, even after one has failed, and sums them up.
run_checks() {
    local check start status outcome summary='' failed=0
    # Each crate is built once, so the incremental cache would only cost time.
    export CARGO_INCREMENTAL=0
    for check; do
        printf '\n== %s\n' "$check"
        start=$SECONDS status=0
        # Unquoted, since arguments may follow the name.
        .ci/checks/$check || status=$?
        case $status in
            0) outcome=passed ;;
            "$skipped") outcome=skipped ;;
            *) outcome=FAILED failed=1 ;;
        esac
        summary+=$(printf '\n%-18s %-8s %4d s' "${check%% *}" "$outcome" $((SECONDS - start)))
    done
    echo "$summary"
    return $failed
}
