# shellcheck shell=bash
# For scripts that run in phases: each is timed, and the times are listed when the script ends.
phase_times=()

# phase NAME COMMAND...
phase() {
    local start=$SECONDS status=0
    echo "== $1"
    "${@:2}" || status=$?
    phase_times+=("$(printf '%5d s  %s' $((SECONDS - start)) "$1")")
    return "$status"
}

trap 'printf "%s\n" "${phase_times[@]}" "$(printf "%5d s  in all" "$SECONDS")"' EXIT
