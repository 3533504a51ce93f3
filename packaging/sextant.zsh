#compdef sextant
# Zsh completion for sextant. It asks the program itself for commands, options and names.

local sextant=${~words[1]} command line value i
local -a commands index options lines match mbegin mend

lines=(${(f)"$($sextant --help 2>/dev/null)"})
for line in ${lines[${lines[(i)Commands:]}+1,${lines[(i)Examples:]}-1]}; do
    [[ $line =~ '^  ([a-z]+)( [][A-Z.]+)* +(.*)' ]] && commands+=("$match[1]:$match[3]")
done

for ((i = 2; i < CURRENT; i++)); do
    case $words[i] in
    --db | --config) index+=($words[i] ${${(Q)words[++i]}/#\~\//$HOME/}) ;;
    --db=* | --config=*) index+=(${words[i]%%=*} ${${(Q)words[i]#*=}/#\~\//$HOME/}) ;;
    *) [[ -z $command && -n ${(M)commands:#${(b)words[i]}:*} ]] && command=$words[i] ;;
    esac
done

# Completes what --help calls $1.
_sextant_value() {
    case $1 in
    NAME | PREFIX | FROM | TO)
        # With no prefix, a large index would give millions.
        [[ -n $PREFIX ]] && compadd -- ${(f)"$($sextant complete $index -- $PREFIX 2>/dev/null)"}
        ;;
    DIR) _files -/ ;;
    FILE* | PATH* | SHARD) _files ;;
    *) return 1 ;;
    esac
}

lines=(${(f)"$($sextant ${command:-def} --help 2>/dev/null)"})
for line in $lines; do
    [[ $line =~ '^  ((-.), )?(--[a-z0-9-]+)([ =]([A-Z][^ a-z]*))?( +(.*))?$' ]] || continue
    if [[ -n $match[5] && ( $words[CURRENT-1] == ($match[2]|$match[3]) || $PREFIX == $match[3]=* ) ]]; then
        value=$match[5]
        compset -P '--[^=]#='
        _sextant_value $value
        return
    fi
    options+=("$match[3]${match[7]:+:$match[7]}")
done

if [[ $PREFIX == -* ]]; then
    [[ -n $command ]] || options=(${(M)options:#--(db|help|version):*})
    _describe option options
elif [[ -z $command ]]; then
    _describe command commands
elif [[ $lines[1] =~ "sextant $command \\[?([A-Z]+)" ]]; then
    _sextant_value $match[1]
fi
