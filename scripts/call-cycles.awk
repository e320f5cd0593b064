# Usage: awk -f call-cycles.awk FILE...
# Fails, naming each link, if some .c files use each other in a cycle. A file uses another when it
# names a function or variable that the other defines, either itself or through a header's inline
# function, macro or g_autoptr cleanup.
#
# It reads the source and needs no build, so it relies on the project's formatting: a definition
# starts in the first column, and every name that is shared between files starts with cfs_ or CFS_.

# The line without its comments and literals.
function code_of(line,    code) {
    code = ""
    while (1) {
        if (in_comment) {
            if (!index(line, "*/"))
                return code
            line = substr(line, index(line, "*/") + 2)
            in_comment = 0
        }
        if (!match(line, /\/\*|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/))
            return code line
        code = code substr(line, 1, RSTART - 1) " "
        in_comment = substr(line, RSTART, 2) == "/*"
        line = substr(line, RSTART + RLENGTH)
    }
}

# Records that `user`, a .c file or a name that a header defines, mentions the names in `code`.
function note_names(user, code,    words, count, i) {
    gsub(/g_autoptr\(/, "autoptr:", code)
    count = split(code, words, /[^A-Za-z0-9_:]+/)
    for (i = 1; i <= count; i++) {
        if (words[i] ~ /^(autoptr:)?(cfs|CFS)_/ && words[i - 1] !~ /^(struct|enum)$/ &&
            !((user, words[i]) in line_of)) {
            line_of[user, words[i]] = FNR
            names[user] = names[user] " " words[i]
        }
    }
}

# The name of the function or variable that a line starts to define, or "".
function defined_by(code) {
    if (code !~ /^[A-Za-z]/ || !match(code, /cfs_[a-z0-9_]+(\(|(\[[^]]*\])* =)/))
        return ""
    code = substr(code, RSTART)
    sub(/[^a-z0-9_].*/, "", code)
    return code
}

# Adds a link from `file` to each other file that `name`, on that line, leads to.
function follow(file, name, line,    inner, count, i, to) {
    if ((file, name) in followed)
        return
    followed[file, name] = 1
    to = name in home ? home[name] : file
    if (to != file && !((file, to) in link)) {
        link[file, to] = file ":" line ": " name
        targets[file] = targets[file] " " to
    }
    count = split(names[name], inner, " ")
    for (i = 1; i <= count; i++)
        follow(file, inner[i], line)
}

function mark_reachable(start, file,    next_files, count, i) {
    count = split(targets[file], next_files, " ")
    for (i = 1; i <= count; i++) {
        if (!((start, next_files[i]) in reaches)) {
            reaches[start, next_files[i]] = 1
            mark_reachable(start, next_files[i])
        }
    }
}

{ code = code_of($0) }

FILENAME ~ /\.c$/ {
    if (FNR == 1)
        files[++file_count] = FILENAME
    if (code !~ /^(static|extern)/ && defined_by(code) != "")
        home[defined_by(code)] = FILENAME
    note_names(FILENAME, code)
    next
}

code ~ /^G_DEFINE_AUTOPTR_CLEANUP_FUNC/ {
    split(code, parts, /[(,]/)
    note_names("autoptr:" parts[2], parts[3])
}

# In a header, a definition lasts until the next line that starts in the first column.
code ~ /^[^ {]/ { inline_name = code ~ /^static inline/ ? defined_by(code) : "" }
code ~ /^#define/ {
    split(code, parts, /[ (]/)
    inline_name = parts[2]
}
inline_name != "" { note_names(inline_name, code) }

END {
    for (f = 1; f <= file_count; f++) {
        count = split(names[files[f]], used, " ")
        for (n = 1; n <= count; n++)
            follow(files[f], used[n], line_of[files[f], used[n]])
    }
    for (f = 1; f <= file_count; f++)
        mark_reachable(files[f], files[f])
    for (f = 1; f <= file_count; f++) {
        count = split(targets[files[f]], used, " ")
        for (n = 1; n <= count; n++) {
            if ((used[n], files[f]) in reaches) {
                print link[files[f], used[n]] ": a cycle, since " used[n] \
                    " calls back into this file"
                failed = 1
            }
        }
    }
    exit failed
}
