# Bash completion for sextant. It asks the program itself for commands, options and names.

# Adds to COMPREPLY the lines of the input that start with the word being typed.
_sextant_offer() {
    local line
    while IFS= read -r line; do
        [[ $line == "$cur"* ]] && COMPREPLY+=("$line")
    done
}

# Sets `help` and, if a command has been typed, `command`; `index` gets any --db or --config.
_sextant_read_line() {
    local i commands
    help=$("$sextant" --help 2>/dev/null)
    commands=$(_sextant_commands)
    for ((i = 1; i < cword; i++)); do
        case ${words[i]} in
        --db | --config) index=("${words[i]}" "${words[++i]}") ;;
        --db=* | --config=*) index=("${words[i]%%=*}" "${words[i]#*=}") ;;
        *) [[ ! $command && $'\n'$commands$'\n' == *$'\n'"${words[i]}"$'\n'* ]] && command=${words[i]} ;;
        esac
    done
    [[ ${index[1]-} == \~/* ]] && index[1]=$HOME${index[1]:1}
    [[ ! $command ]] || help=$("$sextant" "$command" --help 2>/dev/null)
}

_sextant_commands() {
    awk '/^Commands:/, /^$/ { if (/^  [a-z]/) print $1 }' <<<"$help"
}

# Each option of the command on a line, followed by the name of its value if it takes one.
_sextant_options() {
    sed -nE 's/^  (-., )?(--[a-z0-9-]+)([ =]([A-Z][^ a-z]*))?( .*)?$/\2 \4/p' <<<"$help"
    sed -nE 's/^  (-.), --[a-z0-9-]+[ =]([A-Z][^ a-z]*)( .*)?$/\1 \2/p' <<<"$help"
}

# Completes what --help calls $1.
_sextant_value() {
    case $1 in
    NAME | PREFIX | FROM | TO)
        # With no prefix, a large index would give millions.
        [[ $cur ]] && _sextant_offer < <("$sextant" complete "${index[@]}" -- "$cur" 2>/dev/null)
        ;;
    DIR) _filedir -d ;;
    FILE* | PATH* | SHARD) _filedir ;;
    esac
}

_sextant() {
    # shellcheck disable=SC2034 # _init_completion sets it.
    local cur prev words cword split
    _init_completion -s || return
    local sextant=$1 help command="" index=() option value
    [[ $sextant == \~/* ]] && sextant=$HOME${sextant:1}
    _sextant_read_line

    while read -r option value; do
        if [[ $option == "$prev" && $value ]]; then
            _sextant_value "$value"
            return
        fi
    done < <(_sextant_options && echo --db FILE)

    if [[ $cur == -* && $command ]]; then
        _sextant_offer < <(_sextant_options | awk '/^--/ { print $1 }')
    elif [[ $cur == -* ]]; then
        _sextant_offer < <(printf '%s\n' --db --help --version)
    elif [[ ! $command ]]; then
        _sextant_offer < <(_sextant_commands)
    elif [[ $help =~ sextant\ $command\ \[?([A-Z]+) ]]; then
        _sextant_value "${BASH_REMATCH[1]}"
    fi
}

complete -F _sextant sextant
