# shellcheck shell=bash
# Sourced by the scripts that set a machine up. It moves to the project's root.
cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

# shellcheck disable=SC2034 # for the scripts that source this
BUILD_PACKAGES=(gcc libc6-dev make cmake pkg-config esbuild libmicrohttpd-dev libcjson-dev
    libsodium-dev libsqlite3-dev libpq-dev libunistring-dev)
# shellcheck disable=SC2034
TEST_PACKAGES=(libcmocka-dev libcurl4-openssl-dev curl jq sqlite3 strace nodejs)
# shellcheck disable=SC2034
ALL_TEST_PACKAGES=(npm git postgresql pgbouncer haproxy nginx openssl prometheus chromium
    fonts-noto-cjk dpkg-dev file lintian g++ docker-compose systemd kotlin libandroid-json-org-java
    fonts-noto-color-emoji firefox-esr webkit2gtk-driver xvfb caddy python3)
# shellcheck disable=SC2034
CLANG_PACKAGES=(clang libclang-rt-dev llvm)

is_installed() {
    case $1 in
    # Node.js often comes from elsewhere, and libcurl's headers in three flavours.
    nodejs) command -v node ;;
    npm) command -v npm ;;
    pkg-config) command -v pkg-config ;;
    libcurl4-openssl-dev) pkg-config --exists libcurl ;;
    *) [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1") == installed* ]] ;;
    esac >/dev/null 2>&1
}

# Installs what each package-lock.json lists, unless that has been done since it last changed.
install_node_modules() {
    local folder
    for folder in tests examples/web; do
        if [[ ! $folder/node_modules/.package-lock.json -nt $folder/package-lock.json ]]; then
            (cd "$folder" && npm ci --ignore-scripts)
        fi
    done
}

# Installs whichever of these conda-forge packages are missing, each in a folder of build/tools. Each is
# given as NAME=VERSION, so that someone else's release cannot fail an unrelated change.
install_conda_tools() {
    if ! command -v micromamba >/dev/null; then
        echo "There is no micromamba here. Carrying on without the checks that need: $*"
        return
    fi
    local package folder
    for package; do
        folder=$PWD/build/tools/${package%=*}
        if [[ $(cat "$folder/pinned" 2>/dev/null) != "$package" ]]; then
            rm -rf "$folder"
            micromamba create -qy -p "$folder" -c conda-forge "${package/=/==}"
            echo "$package" >"$folder/pinned"
        fi
    done
}

# Installs whichever of these Debian packages are missing, after saying so.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "There is no apt here. Carrying on, which needs your system's equivalents of: $*"
        return
    fi
    local package missing=() as_root=(env DEBIAN_FRONTEND=noninteractive)
    for package; do
        is_installed "$package" || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    echo "Installing with ${as_root[0]/env/apt-get}: ${missing[*]}"
    # One unreachable source makes the update fail, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}"
}
