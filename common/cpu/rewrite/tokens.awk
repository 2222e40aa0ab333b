# Splits preprocessed C++ into token[1..count], and moves about in it.
# Space, line markers and whole lines of system headers go into gap[i], the text before token i.

function add_token(text) {
    token[++count] = text
    gap[count] = pending_gap
    file_of[count] = file
    line_of[count] = line
    pending_gap = ""
}

# A line marker reads: # LINE "FILE" FLAGS. Flag 1 enters a file, and 3 says that it is a system header.
function read_line_marker(text,    flags) {
    line = $2 - 1
    match(text, /".*"/)
    file = substr(text, RSTART + 1, RLENGTH - 2)
    flags = substr(text, RSTART + RLENGTH)
    if (flags ~ /1 3/) is_system[file] = 1
    in_system_header = file in is_system
}

# Takes from `text` the rest of a raw string literal, which may go on for lines. Returns what follows it.
function read_raw_string(text,    end) {
    end = index(text, raw_string_end)
    if (!end) {
        token[count] = token[count] text "\n"
        return ""
    }
    end += length(raw_string_end)
    token[count] = token[count] substr(text, 1, end - 1)
    raw_string_end = ""
    return substr(text, end)
}

function read_code(text,    size) {
    if (raw_string_end != "") text = read_raw_string(text)
    while (text != "") {
        if (match(text, /^[ \t\r\f]+/)) {
            pending_gap = pending_gap substr(text, 1, RLENGTH)
            text = substr(text, RLENGTH + 1)
        } else if (match(text, /^(u8|u|U|L)?R"[^(]*\(/)) {
            size = RLENGTH
            add_token(substr(text, 1, size))
            raw_string_end = ")" substr(text, index(text, "\"") + 1, size - index(text, "\"") - 1) "\""
            text = read_raw_string(substr(text, size + 1))
        } else {
            size = 1
            if (match(text, /^[A-Za-z_$][A-Za-z0-9_$]*/) || match(text, /^[0-9][0-9A-Za-z_.']*/) ||
                match(text, /^"([^"\\]|\\.)*"/) || match(text, /^'([^'\\]|\\.)*'/) || match(text, /^(::|->|<<)/))
                size = RLENGTH
            add_token(substr(text, 1, size))
            text = substr(text, size + 1)
        }
    }
    if (raw_string_end == "") pending_gap = pending_gap "\n"
}

function is_name(i) { return token[i] ~ /^[A-Za-z_$][A-Za-z0-9_$]*$/ }
function is_opening(i) { return token[i] == "(" || token[i] == "[" || token[i] == "{" }
function is_closing(i) { return token[i] == ")" || token[i] == "]" || token[i] == "}" }

# Sets partner[] for every bracket. Those without one are left for the compiler to report.
function pair_brackets(    i, depth, open) {
    for (i = 1; i <= count; i++) {
        if (is_opening(i)) {
            open[++depth] = i
            partner[i] = count + 1
        } else if (is_closing(i) && depth) {
            partner[i] = open[depth]
            partner[open[depth--]] = i
        }
    }
}

# The next token at the same depth as token i.
function step(i) { return is_opening(i) ? partner[i] + 1 : i + 1 }

# The "<" that opens the template arguments which end at token i.
function template_start(i,    depth) {
    for (; i > 1; i--) {
        if (is_closing(i)) i = partner[i]
        else if (token[i] == ">") depth++
        else if (token[i] == "<" && --depth == 0) break
    }
    return i
}

# Edits are kept apart from token[], so that each rule sees the program as it was written.
function replace(i, text) { replacement[i] = text }
function prepend(i, text) { before[i] = before[i] text }
function append(i, text) { after[i] = after[i] text }
function erase(first, last) { while (first <= last) replace(first++, "") }

# Tokens first to last, on one line.
function text_of(first, last,    i, text) {
    for (i = first; i <= last; i++) text = text (i > first && gap[i] != "" ? " " : "") token[i]
    return text
}

function quoted(text) {
    gsub(/["\\]/, "", text)
    return "\"" text "\""
}

# A file's name, from its spelling in a line marker.
function unescaped(name,    plain) {
    while (match(name, /\\./)) {
        plain = plain substr(name, 1, RSTART - 1) substr(name, RSTART + 1, 1)
        name = substr(name, RSTART + 2)
    }
    return plain name
}

function complain(i, message) {
    printf "%s:%d: error: %s\n", unescaped(file_of[i]), line_of[i], message > "/dev/stderr"
    failed = 1
}

function unsupported(i, what) {
    complain(i, "the CPU back end does not support " what ". See docs/cpu.md, or run this on a GPU.")
}
