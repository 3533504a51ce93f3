# Fish completion for sextant. It asks the program itself for commands, options and names.

# Completes what --help calls `kind`. The other arguments are the program and its --db or --config.
function __sextant_value --argument-names kind word
    switch $kind
        case NAME PREFIX FROM TO
            # With no prefix, a large index would give millions.
            test -n "$word"; and $argv[3..] complete -- $word 2>/dev/null
        case DIR
            __fish_complete_directories $word
        case 'FILE*' 'PATH*' SHARD
            __fish_complete_path $word
    end
end

function __sextant_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor | string replace -r '^~/' $HOME/)
    set -l word (commandline --current-token --cut-at-cursor)
    set -l sextant $words[1]
    set -l commands ($sextant --help 2>/dev/null | sed -n '/^Commands:/,/^$/p' |
        string replace -rf '^  ([a-z]+)( [][A-Z.]+)* +(.*)' '$1\t$3')
    set -l names (string split -f1 \t $commands)

    set -l chosen
    for i in (seq 2 (count $words))
        if contains -- $words[(math $i - 1)] --db --config
            set -a sextant $words[(math $i - 1)] $words[$i]
        else if string match -qr -- '^--(db|config)=' $words[$i]
            set -a sextant (string replace '=~/' =$HOME/ -- $words[$i])
        else if test -z "$chosen"; and contains -- $words[$i] $names
            set chosen $words[$i]
        end
    end

    set -l help ($sextant[1] (string join \n $chosen def)[1] --help 2>/dev/null)
    set -l options
    for line in $help
        string match -qr -- '^  (?:(?<letter>-.), )?(?<name>--[a-z0-9-]+)(?:[ =](?<value>[A-Z][^ a-z]*))?(?: +(?<text>.*))?$' $line
        or continue
        if test -n "$value"; and contains -- $words[-1] $letter $name
            __sextant_value $value "$word" $sextant
            return
        else if test -n "$value"; and string match -q -- "$name=*" $word
            printf "$name=%s\n" (__sextant_value $value (string replace -- $name= '' $word) $sextant)
            return
        end
        if test -n "$chosen"; or contains -- $name --db --help --version
            set -a options $name\t"$text"
        end
    end

    if string match -q -- '-*' $word
        printf '%s\n' $options
    else if test -z "$chosen"
        printf '%s\n' $commands
    else if set -l operand (string match -r -- "sextant $chosen \[?([A-Z]+)" $help[1])
        __sextant_value $operand[2] "$word" $sextant
    end
end

complete --command sextant --no-files --arguments '(__sextant_complete)'
