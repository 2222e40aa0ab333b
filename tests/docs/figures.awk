# Prints each time or rate in a walkthrough's text that is not a recorded one, to the digits that it gives.
# The files before page=1 hold the records. Sums and estimates are not recorded, so three things are left alone: the section
# "The limit", a sentence with "=" or "×" in it, and one that speaks of an estimate or of the limit.

function scale(unit) { return unit ~ /^(us|µs)$/ ? 1e-3 : 1 }
function kind(unit) { return unit ~ /\// ? unit : "ms" }
function record(number, unit) { recorded[kind(unit), ++count[kind(unit)]] = number * scale(unit) }

function is_recorded(text, unit,    number, slack, i) {
    gsub(/,/, "", text)
    number = text * scale(unit)
    slack = 0.501 * scale(unit) / 10 ^ (text ~ /\./ ? length(text) - index(text, ".") : 0)
    for (i = 1; i <= count[kind(unit)]; i++) {
        if (recorded[kind(unit), i] >= number - slack && recorded[kind(unit), i] <= number + slack) return 1
    }
    return 0
}

function check(paragraph,    sentences, rest, figure, i) {
    split(paragraph, sentences, /\. /)
    for (i in sentences) {
        if (sentences[i] ~ /=|×|[Ee]stimate|limit/) continue
        for (rest = sentences[i]; match(rest, /[0-9][0-9,.]* (µs|ms|GB\/s|GFLOP\/s)/); rest = substr(rest, RSTART + RLENGTH)) {
            split(substr(rest, RSTART, RLENGTH), figure, " ")
            if (!is_recorded(figure[1], figure[2])) print FILENAME ":" FNR ": " figure[1] " " figure[2] " is not recorded"
        }
    }
}

!page && FILENAME ~ /\.csv$/ && split($0, cell, ",") && index(page_name, cell[1]) { record(cell[5], "ms") }
!page && FILENAME ~ /\.txt$/ {
    for (i = 2; i <= NF; i++) if ($i ~ /^(us|ms|GB\/s|GFLOP\/s)[.,]?$/) record($(i - 1), substr($i, 1, match($i "." , /[.,]/) - 1))
}
!page { next }

/^## / { in_sums = $0 == "## The limit" || $0 == "## The limits" }
/^```/ { in_block = !in_block }
in_block || in_sums || /^```/ { next }
NF { text = text " " $0; next }
{ check(text); text = "" }
END { check(text) }
