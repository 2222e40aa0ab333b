# What the charts share: reading the course's CSV, and writing text that gnuplot takes as text. They know no lesson or
# rung by name, and go only by the figures.
#
#   cell[ROW, COLUMN_NAME], rows     the results, from every file but the one that lists the devices
#   gpu_name[1..gpus]                that file's devices; property(NAME, PROPERTY) gives their figures
#   rate_of(ROW)                     what to draw: a GPU's measured rate, or the CPU's estimate of an H100's

function give_up(why) {
    printf "%s, line %d: %s.\n", FILENAME, FNR, why >"/dev/stderr"
    failed = 1
    exit 2
}

# Splits a record into field[1..], and returns how many there are.
function split_csv(record, field,    count, text) {
    for (record = record ","; record != ""; record = substr(record, RLENGTH + 1)) {
        if (!match(record, /^("([^"]|"")*"|[^",]*),/)) give_up("a quote is out of place")
        text = substr(record, 1, RLENGTH - 1)
        if (text ~ /^"/) {
            text = substr(text, 2, length(text) - 2)
            gsub(/""/, "\"", text)
        }
        field[++count] = text
    }
    return count
}

function keep_property(device, name, value) {
    if (name == "name") gpu_name[++gpus] = name_of[device] = value
    figure[name_of[device], name] = value
}

function keep_row(field,    i) {
    rows++
    for (i = 1; i <= columns; i++) {
        if (column[i] ~ /^(ms|rate|h100_rate|percent_of_limit|speedup)$/ && field[i] !~ /^([0-9]+\.?[0-9]*(e[-+]?[0-9]+)?)?$/)
            give_up(column[i] " is not a number")
        cell[rows, column[i]] = field[i]
    }
}

# 0 if it is unknown.
# Estimates are always an H100's, though the CPU may have been playing another GPU when the devices were listed.
function property(device, name) { return (device == "cpu" ? H100[name] : figure[device, name]) + 0 }

# 0 if there is none. The CPU's own times are never drawn.
function rate_of(row) { return cell[row, "status"] == "ok" ? cell[row, cell[row, "device"] == "cpu" ? "h100_rate" : "rate"] + 0 : 0 }
function share_of_limit(row) { return cell[row, "device"] == "cpu" ? "" : cell[row, "percent_of_limit"] }

function peak_of(row) {
    return property(cell[row, "device"], cell[row, "unit"] == "GB/s" ? "peak memory bandwidth" : "peak float32 rate")
}

# Whether the row's percent_of_limit, which is rounded to a tenth, is taken of this limit.
function is_share_of(row, limit,    error) {
    error = limit ? 100 * rate_of(row) / limit - share_of_limit(row) : 100
    return error < 0.1 && error > -0.1
}

# A row with no percent_of_limit, in a lesson whose others have one, waits for the host or for copies.
function is_off_the_gpu(row,    other) {
    if (share_of_limit(row) != "") return 0
    for (other = 1; other <= rows; other++) {
        if (cell[other, "lesson"] == cell[row, "lesson"] && share_of_limit(other) != "") return 1
    }
    return 0
}

function heading_text(text, device) { return text (device == "cpu" ? ": estimated, not measured" : "") }
function device_text(device) { return device == "cpu" ? "run on the CPU; the rates are estimates for an H100 that is kept full" : device }

function lesson_text(lesson) {
    gsub(/_/, " ", lesson)
    return lesson
}

function rounded(number) { return sprintf(number >= 100 ? "%.0f" : number >= 10 ? "%.1f" : number >= 0.1 ? "%.2f" : "%.2g", number) }

function replace_all(text, old, new,    done, at) {
    while ((at = index(text, old)) > 0) {
        done = done substr(text, 1, at - 1) new
        text = substr(text, at + length(old))
    }
    return done text
}

# Within single quotes gnuplot runs no `command` and reads no escape.
function set_text(name, text) { printf "%s = '%s'\n", name, replace_all(text, "'", "''") }
function set_number(name, number) { printf "%s = %.6e\n", name, number }

# A text column of a data block, where a quote has to be written in octal.
function data_text(text) { return "\"" replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\0042") "\"" }

{
    record = record $0
    gsub(/[\001-\037]/, "", record)
    if (gsub(/"/, "\"", record) % 2) {  # a quoted field goes on in the next line
        record = record " "
        next
    }
    if (FNR == 1) {
        has_results = record == HEADER || record ",h100_rate" == HEADER  # saved files may lack that column
        if (!has_results && record != "device,property,value") give_up("the first line should be " HEADER)
        columns = split_csv(record, column)
    } else if (record != "") {
        if (split_csv(record, field) != columns) give_up("there should be " columns " fields")
        if (has_results) keep_row(field)
        else keep_property(field[1], field[2], field[3])
    }
    record = ""
}

BEGIN {
    HEADER = "lesson,rung,device,size,ms,rate,unit,percent_of_limit,result,status,h100_rate"
    H100["peak memory bandwidth"] = 3352
    H100["peak float32 rate"] = 66908
}

END {
    if (!failed && record != "") give_up("a quote is never closed")
    if (failed) exit 2
}
