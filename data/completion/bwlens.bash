# bash completion for bwlens. Commands, flags and their choices come from its own help, so they cannot fall behind.
# shellcheck shell=bash

_bwlens() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices help
    help=$(bwlens "${COMP_WORDS[1]}" --help 2>/dev/null)
    if [ "$COMP_CWORD" = 1 ]; then
        choices="$(bwlens --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\).*/\1/p') --help --version"
    elif [[ $word == -* ]]; then
        choices=$(sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ $before == --metric || $before == explain ]]; then
        choices='bandwidth bandwidth.read bandwidth.write utilisation ipc memory_bound cpu cpu_time duration'
    elif [[ $before == plot ]]; then
        choices=$(sed -n 's/^  Of [a-z ]*: *//p' <<<"$help" | tr -d ,)
    elif [[ $before =~ ^--[a-z-]+$ ]]; then
        choices=$(sed -n "s/^  $before \([a-z0-9]*|[a-z0-9|]*\).*/\1/p" <<<"$help" | tr '|' ' ')
    fi
    mapfile -t COMPREPLY < <(compgen -W "${choices-}" -- "$word")
}

complete -o default -F _bwlens bwlens
