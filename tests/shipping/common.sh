# shellcheck shell=bash
# Sourced by the checks that need root and a bare Debian, whose release is their first argument.
# $BARE_ROOT names a ready one.
# shellcheck source=scripts/packages.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/packages.sh"

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

((EUID == 0)) || fail "this needs root"
install_packages debootstrap curl jq git
work=$(mktemp -d /var/tmp/bridge-shipping-XXXXXX)
chmod 755 "$work"
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf --one-file-system "$work"' EXIT

bare=${BARE_ROOT:-$work/bare}
[[ -d $bare ]] || debootstrap --variant=minbase "${1:-trixie}" "$bare" >/dev/null

port=${SHIPPING_PORT:-18765}
url=http://127.0.0.1:$port

# in_root FOLDER USER COMMAND
in_root() {
    # shellcheck disable=SC2016 # the inner shell expands these
    unshare --mount sh -ec '
        mount --bind "$1" "$1" && mount --rbind /dev "$1/dev" && mount -t proc proc "$1/proc"
        exec chroot "$1" env -i su - "$2" -c "$3"' sh "$@"
}

# printed_block FILE TEXT: the first block of shell commands in that page of the manual to hold the text.
printed_block() {
    awk -v text="$2" '
        /^```sh/ { block = ""; next }
        /^```/ && index(block, text) { printf "%s", block; found = 1; exit }
        { block = block $0 "\n" }
        END { exit !found }' "$1"
}

# await_server PID
await_server() {
    until curl -fs "$url/healthz" >/dev/null; do
        kill -0 "$1" || fail "the server ended"
        sleep 0.2
    done
}

post() {
    curl -fsS "$url$1" -d "$2"
}

# Starts a game, steps U, and prints the game.
start_game() {
    post "/games/$(post /games '{"size": 5}' | jq -r .id)/moves" '{"move": "U", "version": 0}'
}

# finish_game GAME: checks that the server has exactly that game, and plays it to a win.
finish_game() {
    local game=$1 path sides=(U U U U U) steps
    path=/games/$(jq -r .id <<<"$game")
    [[ $(curl -fsS "$url$path") == "$game" ]] || fail "the game has changed"
    until [[ $(jq .success <<<"$game") == true ]]; do
        steps=$(jq '.steps | length' <<<"$game")
        if [[ $(jq -r .status <<<"$game") == fell ]]; then
            sides[steps - 1]=D
            game=$(post "$path/retry" '{"command": "R"}')
        else
            game=$(post "$path/moves" "{\"move\": \"${sides[steps]}\"}")
        fi
    done
    jq -c '{status, attempts, map}' <<<"$game"
}

check_files() {
    [[ $(curl -fsS --compressed "$url/index.html") == *'</script>'*'</html>' ]] || fail "the page is not whole"
    curl -fsS "$url/openapi.yaml" | cmp - openapi.yaml
}

# The process at the bottom of the chain of wrappers that starts at this one.
innermost() {
    local pid=$1 child
    while child=$(cat /proc/"$pid"/task/*/children) && [[ $child ]]; do
        pid=${child%% *}
    done
    echo "$pid"
}

# stop_server PID: sends SIGTERM to the server itself, and expects status 0.
stop_server() {
    kill -TERM "$(innermost "$1")"
    wait "$1" || fail "the server exited with $?"
}
