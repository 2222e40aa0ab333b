# The rungs that do arithmetic, and one device's two limits, for roofline.gp.
BEGIN { FULL_K = 4096 }  # an estimate is for a product that has grown until its k is the GPU's default

# A job in GB/s is counted as one operation for each element. If it moves less than a float for each, its elements are
# bytes, and it does no floating-point arithmetic.
function streaming_intensity(row,    bytes) {
    if (cell[row, "size"] !~ /^[1-9][0-9]*$/) return 0
    bytes = int(cell[row, "rate"] * cell[row, "ms"] * 1e6 / cell[row, "size"] + 0.5)
    return bytes >= 4 ? 1 / bytes : 0
}

# Operations for each byte that the job cannot avoid moving; 0 if the row does not tell. A size of MxNxK is a product's.
function intensity(row,    side, growth) {
    if (cell[row, "unit"] == "GB/s") return streaming_intensity(row)
    if (cell[row, "unit"] != "GFLOP/s" || split(cell[row, "size"], side, "x") != 3) return 0
    growth = cell[row, "device"] == "cpu" && side[3] < FULL_K ? FULL_K / side[3] : 1
    return growth * 2 * side[1] * side[2] * side[3] / (4 * (side[1] * side[2] + side[1] * side[3] + side[2] * side[3]))
}

function is_point(row) { return rate_of(row) && !is_off_the_gpu(row) && intensity(row) > 0 }

# Only tensor cores pass the float32 limit, or are measured against another.
function uses_tensor_cores(row) {
    if (cell[row, "unit"] != "GFLOP/s" || !peak_of(row)) return 0
    return rate_of(row) > peak_of(row) || (share_of_limit(row) != "" && !is_share_of(row, peak_of(row)))
}

# Results from different devices never share a roof. The listed devices come first, as the list is always fresh.
function choose_device(    gpu, row) {
    for (gpu = 1; gpu <= gpus || gpu == 1; gpu++) {
        for (row = 1; row <= rows; row++) {
            if (is_point(row) && (!gpus || cell[row, "device"] == gpu_name[gpu])) return cell[row, "device"]
        }
    }
}

# The rungs of a lesson in GB/s would lie on top of each other, so only the fastest is kept.
function add_point(row,    streaming, rate, key) {
    streaming = cell[row, "unit"] == "GB/s"
    rate = rate_of(row) * (streaming ? intensity(row) : 1)
    key = cell[row, "lesson"] (streaming ? "" : cell[row, "rung"])
    if (!(key in point)) point[key] = ++points
    if (rate <= y[point[key]]) return
    x[point[key]] = intensity(row)
    y[point[key]] = rate
    source[point[key]] = row
}

# Places the labels from the top down, moving each clear of the one above it. Returns where one more would go.
function place_labels(gap,    placed, p, top, ceiling) {
    split("", label_y)
    for (placed = 0; placed < points; placed++) {
        top = 0
        for (p = 1; p <= points; p++) {
            if (!(p in label_y) && (!top || y[p] > y[top])) top = p
        }
        label_y[top] = placed && y[top] > ceiling ? ceiling : y[top]
        ceiling = label_y[top] / gap
    }
    return ceiling
}

END {
    device = choose_device()
    for (row = 1; row <= rows; row++) {
        if (is_point(row) && cell[row, "device"] == device) add_point(row)
    }
    if (!points) exit
    bandwidth = property(device, "peak memory bandwidth")
    arithmetic = property(device, "peak float32 rate")

    lowest = y[1]
    highest = arithmetic > bandwidth ? arithmetic : bandwidth
    for (p = 1; p <= points; p++) {
        if (y[p] < lowest) lowest = y[p]
        if (y[p] > highest) highest = y[p]
        if (x[p] > rightmost) rightmost = x[p]
    }
    if (bandwidth && lowest > bandwidth / 12) lowest = bandwidth / 12  # so that the whole slope shows
    lowest /= 4
    highest *= 2
    slots = points > 11 ? 2 * points : 22  # lines of text in the height of the chart
    while (place_labels((highest / lowest) ^ (1 / slots)) < lowest) lowest /= 2

    unknown = bandwidth && arithmetic ? "" : bandwidth ? "; its float32 limit is unknown" : \
              arithmetic ? "; its memory limit is unknown" : "; its limits are unknown"
    set_text("heading", heading_text("Roofline", device))
    set_text("subheading", device_text(device) unknown)
    set_number("bandwidth", bandwidth)
    set_number("arithmetic", arithmetic)
    set_number("slots", slots)
    set_number("lowest", lowest)
    set_number("highest", highest)
    set_number("rightmost", rightmost > 100 ? rightmost : 100)
    print "$points << END"
    for (p = 1; p <= points; p++) {
        row = source[p]
        kind = uses_tensor_cores(row) ? "tensor" : device == "cpu" ? "estimate" : "gpu"
        print x[p], y[p], label_y[p], kind, data_text(substr(cell[row, "lesson"], 1, 2) " " cell[row, "rung"])
    }
    print "END"
}
