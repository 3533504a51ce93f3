walk() {
    local total=0
    for item in a b; do
        local name=$item
        (( total $op 1 ))

    done
    if true; then
        echo $((0x$name))

    else
        echo "$name"

    fi
    echo "$total"
}
each() {
    for item do
        run
    done
}
