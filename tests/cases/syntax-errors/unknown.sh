broken() {
    local count=1
    if [ -n "$count" ; then
        run
    fi
    cat <<END
$count
END
}

after() {
    run
}
