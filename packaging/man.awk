# Turns docs/commands.md into cartfs(1). It knows headings, paragraphs, fenced blocks, `code`,
# links, and tables of two columns, which become tagged paragraphs.

function replaced(text, old, new,    at, done) {
    for (done = ""; (at = index(text, old)) > 0; text = substr(text, at + length(old)))
        done = done substr(text, 1, at - 1) new
    return done text
}

function literal(text) {
    text = replaced(replaced(text, "\\", "\\e"), "-", "\\-")
    return replaced(text, "'", "\\(aq")
}

function inline(text,    parts, count, i, done) {
    count = split(replaced(text, "\\|", "|"), parts, "`")
    for (i = 1; i <= count; i++) {
        if (i % 2 == 0) {
            done = done "\\fB" literal(parts[i]) "\\fR"
        } else {
            gsub(/\]\([^)]*\)|\[/, "", parts[i])
            done = done parts[i]
        }
    }
    return "\\&" done
}

BEGIN {
    print ".TH CARTFS 1 \"\" \"cartfs " version "\" \"User Commands\""
    print ".nr HY 0\n.nh\n.ad l\n.SH NAME\ncartfs \\- edit the levels in a game's ROM as plain files"
}

/^## / { started = 1; print ".SH \"" toupper(substr($0, 4)) "\""; gap = 0; next }
!started { next }
/^```/ { fenced = !fenced; print (fenced ? ".PP\n.EX" : ".EE"); next }
fenced { print "\\&" literal($0); next }
/^### / { print ".SS \"" inline(substr($0, 5)) "\""; gap = 0; next }
/^$/ { gap = 1; row = 0; next }
/^\|/ {
    if (++row > 2) {
        split(substr($0, 3, length($0) - 4), cells, / \| /)
        print ".TP\n" inline(cells[1]) "\n" inline(cells[2])
    }
    next
}
{ print (gap ? ".PP\n" : "") inline($0); gap = 0 }
