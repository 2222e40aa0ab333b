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

function note(row,    text) {
    if (cell[row, "status"] == "wrong") return "WRONG: not timed"
    if (cell[row, "status"] != "ok") return cell[row, "status"]
    if (device == "cpu" && !rate_of(row)) return "no estimate"
    text = cell[row, "unit"] == "pairs/s" ? time_text(cell[row, "ms"] + 0) : rounded(rate_of(row))
    if (share_of_limit(row) != "") text = text " (" share_of_limit(row) "%)"
    if (cell[row, "size"] != cell[rows, "size"]) text = text ", at size " size_text(cell[row, "size"])
    if (cell[row, "rung"] == "half") text = text ", not float32-accurate"
    return text
}

function colour(row) {
    if (cell[row, "status"] == "wrong") return "bad"
    if (!rate_of(row) || cell[row, "rung"] ~ /^(cpu|host-to-host|malloc.*)$/) return "host"
    return device == "cpu" ? "estimate" : "gpu"
}

END {
    if (!rows) exit
    lesson = cell[1, "lesson"]
    device = cell[1, "device"]
    for (row = 1; row <= rows; row++) {
        if (cell[row, "device"] != device) give_up("a ladder has one device, and this file has several")
        rate = rate_of(row)
        if (!rate) continue
        unit = cell[row, "unit"]
        if (!timed++ || rate < lowest) lowest = rate
        if (rate > highest) highest = rate
        if (share_of_limit(row) != "") has_shares = 1
    }
    if (device == "cpu" && !timed) {
        printf "%s has no chart: it ran on the CPU, and gave no estimates. lessons/%s/README.md has an H100's table.\n",
               lesson, lesson >"/dev/stderr"
        exit
    }
    # The CPU's rows have no shares to show that a limit applies. Neither limit is the tensor cores'.
    if (has_shares || (device == "cpu" && !uses_tensor_cores(1)))
        limit = property(device, unit == "GB/s" ? "peak memory bandwidth" : "peak float32 rate")

    # A linear scale is the honest one for bars, unless it would flatten most of them.
    for (row = 1; row <= rows; row++) flattened += rate_of(row) && rate_of(row) * 20 < highest
    logarithmic = unit == "pairs/s" || flattened > timed * 2 / 3
    if (unit == "pairs/s") unit = "allocate-and-free pairs a second"
    if (device == "cpu") unit = "estimated " unit

    set_text("heading", heading_text("Lesson " lesson_text(lesson), device))
    set_text("subheading", "size " size_text(cell[rows, "size"]) ", " device_text(device))
    set_text("axis", unit (logarithmic ? ", on a logarithmic scale" : "") (has_shares ? "; in brackets, the share of this GPU's limit" : ""))
    set_text("limit_text", "limit " rounded(limit))
    set_number("limit", limit)
    set_number("rows", rows)
    print "logarithmic = " logarithmic
    set_number("lowest", lowest)
    set_number("highest", timed ? (highest > limit ? highest : limit) : 1)
    print "$rungs << END"
    for (row = 1; row <= rows; row++)
        print row, rate_of(row), colour(row), data_text(cell[row, "rung"]), data_text(note(row))
    print "END"
}
