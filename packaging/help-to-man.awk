# Turns one command's --help, ours or GOption's, into a subsection of the man page.

function escaped(text) {
    gsub(/\\/, "\\e", text)
    gsub(/-/, "\\-", text)
    gsub(/'/, "\\(aq", text)
    gsub(/~/, "\\(ti", text)
    gsub(/\^/, "\\(ha", text)
    return "\\&" text
}

function trimmed(text) {
    sub(/^ +/, "", text)
    return text
}

function start(next_part) {
    if (part == "verbatim")
        print ".EE\n.RE"
    part = next_part
    if (part == "verbatim")
        print ".RS 4\n.EX"
}

BEGIN { print ".SS " command }
END { start("") }

/^$/ { start(""); next }

/^Usage:/ {
    start("usage")
    sub(/^Usage: */, "")
    if ($0 == "")
        next
}

part == "usage" { print ".B " escaped(trimmed($0)) "\n.br"; next }

/[Oo]ptions:$/ { start("options"); next }

# The page describes these two once.
part == "options" && /^  (-., )?--(help|version) / { next }

part == "options" && match($0, /^  (-., )?--?[^ ]+( [A-Z][^ a-z]*( |$))?/) {
    print ".TP\n.B " escaped(trimmed(substr($0, 1, RLENGTH)))
    print escaped(trimmed(substr($0, RLENGTH + 1)))
    next
}

part == "options" { print escaped(trimmed($0)); next }

/^  / {
    if (part != "verbatim")
        start("verbatim")
    print escaped(substr($0, 3))
    next
}

{
    if (part != "prose") {
        start("prose")
        print ".PP"
    }
    print escaped($0)
}
