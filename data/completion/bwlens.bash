# bash completion for bwlens. A command's flags come from its own help, so they cannot fall behind.
# shellcheck shell=bash

_bwlens() {
    local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} choices=
    case $before in
    --format) choices='text markdown csv latex json' ;;
    --table) choices='metrics phases events runs cells geomeans changes points columns' ;;
    --by) choices='socket channel core process' ;;
    --as) choices='native csv trace' ;;
    --style) choices='ieee acm usenix nature slide' ;;
    --band) choices='range ci' ;;
    --vectors) choices='avx512 avx sse2 portable' ;;
    --pcm-units) choices='decimal binary' ;;
    --metric | explain) choices='bandwidth bandwidth.read bandwidth.write utilisation ipc memory_bound cpu duration' ;;
    plot) choices='line bar scatter trend timeline utilisation histogram heatmap runs compare scaling' ;;
    esac
    if [ "$COMP_CWORD" = 1 ]; then
        choices='summary runs table compare scaling trend explain plot report export record peak --help --version'
    elif [[ $word == -* ]]; then
        choices=$(bwlens "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-., \)\{0,1\}\(--[a-z-]*\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _bwlens bwlens
