# The rungs that do arithmetic, and one device's two limits, for roofline.gp.
BEGIN { FULL_K = 4096 }  # an estimate is for a product that has grown until its k is the GPU's default

# Operations for each byte that the job cannot avoid moving; 0 for a lesson that does no arithmetic.
function intensity(row,    side, growth) {
    if (cell[row, "lesson"] == "05_vecadd") return 1 / 12
    if (cell[row, "lesson"] == "06_dot") return 2 / 16
    if (split(cell[row, "size"], side, "x") != 3) return 0
    growth = cell[row, "device"] == "cpu" && side[3] < FULL_K ? FULL_K / side[3] : 1
    return growth * 2 * side[1] * side[2] * side[3] / (4 * (side[1] * side[2] + side[1] * side[3] + side[2] * side[3]))
}

function is_point(row) { return rate_of(row) && cell[row, "rung"] != "cpu" && intensity(row) > 0 }

# Results from different devices never share a roof. Lesson 01's devices come first, as it is run afresh each time.
function choose_device(    gpu, row) {
    for (gpu = 1; gpu <= gpus || gpu == 1; gpu++) {
        for (row = 1; row <= rows; row++) {
            if (is_point(row) && (!gpus || cell[row, "device"] == gpu_name[gpu])) return cell[row, "device"]
        }
    }
}

# The rungs of lessons 05 and 06 would lie on top of each other, so only the fastest is kept.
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

# Places the labels from the top down, moving each clear of the one above it.
function place_labels(gap,    placed, p, top, ceiling) {
    for (placed = 0; placed < points; placed++) {
        top = 0
        for (p = 1; p <= points; p++) {
            if (!(p in label_y) && (!top || y[p] > y[top])) top = p
        }
        label_y[top] = placed && y[top] > ceiling ? ceiling : y[top]
        ceiling = label_y[top] / gap
    }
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
    place_labels((highest / lowest) ^ (1 / 22))

    unknown = bandwidth && arithmetic ? "" : bandwidth ? "; its float32 limit is unknown" : \
              arithmetic ? "; its memory limit is unknown" : "; its limits are unknown"
    set_text("heading", heading_text("Roofline", device))
    set_text("subheading", device_text(device) unknown)
    set_number("bandwidth", bandwidth)
    set_number("arithmetic", arithmetic)
    set_number("lowest", lowest)
    set_number("highest", highest)
    set_number("rightmost", rightmost > 100 ? rightmost : 100)
    print "$points << END"
    for (p = 1; p <= points; p++) {
        row = source[p]
        kind = uses_tensor_cores(row) ? "tensor" : device == "cpu" ? "estimate" : "gpu"
        remark = cell[row, "rung"] == "half" ? " (inexact)" : cell[row, "lesson"] == "06_dot" ? " (float64)" : ""
        print x[p], y[p], label_y[p], kind, data_text(substr(cell[row, "lesson"], 1, 2) " " cell[row, "rung"] remark)
    }
    print "END"
}
