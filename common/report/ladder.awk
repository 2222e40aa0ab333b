# One lesson's rungs, for ladder.gp.

function time_text(ms) { return ms < 1 ? rounded(ms * 1000) " µs" : rounded(ms) " ms" }

# As --size takes it: 64M for 67108864.
function size_text(size,    power) {
    while (size ~ /^[1-9][0-9]*$/ && size % 1024 == 0 && power < 3) {
        size = sprintf("%.0f", size / 1024)
        power++
    }
    return size (power ? substr("KMG", power, 1) : "")
}

# Such a rate only counts calls, so a time says more.
function is_one_a_call(row,    amount) {
    amount = cell[row, "rate"] * cell[row, "ms"] / 1000
    return cell[row, "unit"] !~ /^G/ && amount > 0.999 && amount < 1.001
}

# Sets limit and limit_text, from the fastest row that can tell.
function find_limit(row) {
    limit = peak_of(row)
    limit_text = "limit " rounded(limit)
    if (device != "cpu" && !is_share_of(row, limit)) {
        # The lesson has a limit of its own, as that of the tensor cores is. Its percentage gives it to two digits.
        limit = share_of_limit(row) + 0 >= 5 ? 100 * rate_of(row) / share_of_limit(row) : 0
        limit_text = "limit about " rounded(sprintf("%.2g", limit) + 0)
    } else if (device == "cpu" && unit != "GB/s") {
        # Estimates come with no percentages. A rung that passes the float32 limit shows that it does not apply.
        limit_text = "float32 " limit_text
        if (unit != "GFLOP/s" || highest > limit) limit = 0
    }
}

function note(row,    text) {
    if (cell[row, "status"] == "wrong") return "WRONG: not timed"
    if (cell[row, "status"] != "ok") return cell[row, "status"]
    if (device == "cpu" && !rate_of(row)) return "no estimate"
    text = is_one_a_call(row) ? time_text(cell[row, "ms"] + 0) : rounded(rate_of(row))
    if (share_of_limit(row) != "") text = text " (" share_of_limit(row) "%)"
    if (cell[row, "size"] != usual_size) text = text ", at size " size_text(cell[row, "size"])
    return text
}

function colour(row) {
    if (cell[row, "status"] == "wrong") return "bad"
    if (!rate_of(row) || is_off_the_gpu(row)) return "host"
    return device == "cpu" ? "estimate" : "gpu"
}

END {
    if (!rows) exit
    lesson = cell[1, "lesson"]
    device = cell[1, "device"]
    for (row = 1; row <= rows; row++) {
        if (cell[row, "device"] != device) give_up("a ladder has one device, and this file has several")
        if (++with_size[cell[row, "size"]] >= with_size[usual_size]) usual_size = cell[row, "size"]
        if (length(cell[row, "rung"]) > longest_name) longest_name = length(cell[row, "rung"])
        demonstrations += cell[row, "status"] == "ok" && cell[row, "unit"] == ""
        rate = rate_of(row)
        if (!rate) continue
        counts_calls = is_one_a_call(row)
        unit = cell[row, "unit"]
        if (!timed++ || rate < lowest) lowest = rate
        if (rate > highest) highest = rate
        if (share_of_limit(row) != "") has_shares = 1
        if ((device == "cpu" || share_of_limit(row) != "") && rate > rate_of(best)) best = row
    }
    if (demonstrations && !timed) {
        printf "%s has no chart: its rungs have no rates.\n", lesson >"/dev/stderr"
        exit
    }
    if (device == "cpu" && !timed) {
        printf "%s has no chart: it ran on the CPU, and gave no estimates. lessons/%s/README.md has an H100's table.\n",
               lesson, lesson >"/dev/stderr"
        exit
    }
    if (best) find_limit(best)

    # A linear scale is the honest one for bars, unless it would flatten most of them.
    for (row = 1; row <= rows; row++) flattened += rate_of(row) && rate_of(row) * 20 < highest
    logarithmic = counts_calls || flattened > timed * 2 / 3
    if (counts_calls) sub(/\/s$/, " a second", unit)
    if (device == "cpu") unit = "estimated " unit

    set_text("heading", heading_text("Lesson " lesson_text(lesson), device))
    set_text("subheading", "size " size_text(usual_size) ", " device_text(device))
    set_text("axis", unit (logarithmic ? ", on a logarithmic scale" : "") (has_shares ? "; in brackets, the share of this GPU's limit" : ""))
    set_text("limit_text", limit_text)
    set_number("limit", limit)
    set_number("rows", rows)
    set_number("margin", longest_name <= 17 ? 140 : longest_name <= 40 ? 21 + 7 * longest_name : 300)
    print "logarithmic = " logarithmic
    set_number("lowest", lowest)
    set_number("highest", timed ? (highest > limit ? highest : limit) : 1)
    print "$rungs << END"
    for (row = 1; row <= rows; row++)
        print row, rate_of(row), colour(row), data_text(cell[row, "rung"]), data_text(note(row))
    print "END"
}
