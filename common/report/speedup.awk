# The races of make bench, grouped by lesson, for speedup.gp.
BEGIN {
    HEADER = "lesson,case,peer,rung,ms,peer_ms,speedup"
    LONGEST_BAR = 8  # a longer one is cut short, or it would flatten the others
}

function only_gpu(    gpu) {
    for (gpu = 2; gpu <= gpus; gpu++) {
        if (gpu_name[gpu] != gpu_name[1]) return ""
    }
    return gpu_name[1] == "cpu" ? "" : gpu_name[1]
}

END {
    if (!rows) exit
    longest = 1
    print "$races << END"
    for (row = 1; row <= rows; row++) {
        speedup = cell[row, "speedup"] + 0
        if (speedup > longest && speedup <= LONGEST_BAR) longest = speedup
        if (cell[row, "lesson"] != cell[row - 1, "lesson"]) {
            peer = cell[row, "peer"]
            line += row > 1 ? 1.4 : 1
            groups = groups line " " data_text(lesson_text(cell[row, "lesson"]) ", against " peer) "\n"
        }
        remark = cell[row, "peer"] == peer ? "" : " against " cell[row, "peer"]
        print ++line, speedup, data_text(cell[row, "case"]), data_text(rounded(speedup) "×" remark)
    }
    print "END"
    print "$groups << END\n" groups "END"
    set_text("heading", "The lessons against NVIDIA's libraries")
    set_text("subheading", "The library's time divided by the lesson's" (only_gpu() == "" ? "" : ", on " only_gpu()))
    set_number("lines", line)
    set_number("longest", longest)
}
