# Sourced by ./run, tests/run and .ci/run: installs what is missing and builds. Prints to stderr only.

# Each entry is a Debian package and a sign that it is there: a program, or a <header>.
build_needs=(
    'g++ c++' 'cmake cmake' 'ninja-build ninja' 'pkg-config pkg-config'
    'libtbb-dev <tbb/task_arena.h>' 'libspdlog-dev <spdlog/spdlog.h>' 'libfmt-dev <fmt/format.h>'
    'libcxxopts-dev <cxxopts.hpp>' 'nlohmann-json3-dev <nlohmann/json.hpp>' 'libgmp-dev <gmpxx.h>'
    'libxxhash-dev <xxhash.h>' 'libconcurrentqueue-dev <concurrentqueue.h>'
    'libflint-dev <flint/nmod_poly.h>' 'libnauty2-dev <nauty/nauty.h>'
    'libutf8proc-dev <utf8proc.h>'
)

is_present() {
    if [[ $1 == '<'* ]]; then
        local queue=/usr/include/concurrentqueue
        printf '#if !__has_include(%s)\n#error\n#endif\n' "$1" |
            "${CXX:-c++}" -E -x c++ -I$queue -I$queue/moodycamel -I/usr/include/moodycamel - &>/dev/null
    elif [[ $1 == /* ]]; then
        compgen -G "$1" >/dev/null
    else
        command -v "$1" >/dev/null
    fi
}

# ensure_packages 'PACKAGE SIGN'...
ensure_packages() {
    local entry missing=() as_root=()
    for entry in "$@"; do
        is_present "${entry#* }" || missing+=("${entry%% *}")
    done
    ((${#missing[@]})) || return 0
    if ! command -v apt-get >/dev/null; then
        echo "ktour: please install what Debian calls: ${missing[*]}" >&2
        return 2
    fi
    ((EUID == 0)) || as_root=(sudo)
    echo "ktour: installing${as_root:+ through sudo}: ${missing[*]}" >&2
    local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive
               apt-get -qq -o DPkg::Lock::Timeout=300)
    "${apt[@]}" update >&2 </dev/null || true
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null || {
        echo "ktour: could not install: ${missing[*]}" >&2
        return 2
    }
}

# build FOLDER TARGET [CMAKE-ARGUMENT]...
# Compiling files in batches halves the time of a first build.
build() {
    local folder=$1 target=$2
    shift 2
    [[ -f $folder/build.ninja || -f $folder/Makefile ]] || set -- -G Ninja -DCMAKE_UNITY_BUILD=ON "$@"
    if (($#)); then
        cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null </dev/null || return 2
    fi
    cmake --build "$folder" --target "$target" --parallel "$(nproc)" >&2 </dev/null || return 2
}

# Runs a command while no other set-up does.
locked() {
    if ! command -v flock >/dev/null; then
        echo "ktour: please install flock, which Debian has in util-linux" >&2
        return 2
    fi
    mkdir -p "$root/build"
    (flock 9 && "$@") 9>"$root/build/.lock"
}
