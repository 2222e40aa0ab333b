# Checks that the docs under the current folder match the code. Each prints its faults, one a line.
DOCS_TOOLS=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)

# parts FILE...: see markdown.awk.
parts() { LC_ALL=C awk -f "$DOCS_TOOLS/markdown.awk" "$@" </dev/null; }

all_parts() {
    local pages
    mapfile -t pages < <(find . \( -name '.?*' -o -path ./build -o -path ./workbook \) -prune -o -name '*.md' -printf '%P\n')
    parts "${pages[@]}"
}

# texts KIND FILE: the text of each such part.
texts() { parts "$2" | awk -F '\t' -v kind="$1" '$3 == kind { print $4 }'; }

broken_links() {
    local page line target path
    local -A anchors
    while IFS=$'\t' read -r page line _ target; do
        path=${target%%#*}
        path=$(realpath -ms --relative-to=. -- "${path:+./$page/../}${path:-$page}")
        path=${path//%20/ }
        if [[ $target == /* || $path/ == ../* || ! -e $path ]]; then
            echo "$page:$line: there is no $target"
        elif [[ $target == *'#'* && $path == *.md ]]; then
            anchors[$path]=${anchors[$path]:-$(texts anchor "$path")}
            [[ $'\n'${anchors[$path]}$'\n' == *$'\n'"${target#*#}"$'\n'* ]] || echo "$page:$line: there is no heading $target"
        fi
    done < <(all_parts | awk -F '\t' '$3 ~ /^(link|image)$/ && $4 !~ /^[a-z]+:/')
}

stale_listings() {
    local folder
    for folder in lessons/[0-9]*; do
        parts "$folder/README.md" | awk -f "$DOCS_TOOLS/listings.awk" "$folder/main.cu" common/*.h listing=1 -
    done
}

missing_figures() {
    local folder
    for folder in lessons/[0-9]*; do
        [[ $(texts image "$folder/README.md") == *docs/figures/* ]] || echo "$folder/README.md embeds no figure"
    done
}

unknown_targets() {
    local known place target
    known=" $(make --print-data-base --question help | sed -n 's/^\.PHONY://p' | xargs) "
    while read -r place target; do
        [[ $known == *" $target "* ]] || echo "$place: there is no 'make $target'"
    done < <(all_parts | awk -f "$DOCS_TOOLS/targets.awk")
}

# unknown_rungs PROGRAMS: the folder of built lessons. A command means its own page's lesson, unless it names another.
unknown_rungs() {
    local page line text number programs
    while IFS=$'\t' read -r page line _ text; do
        number=${page:8:2}
        if [[ $text =~ (LESSON=|gpu/|cpu/)0?([1-9][0-9]?) ]]; then printf -v number %02d "${BASH_REMATCH[2]}"; fi
        programs=("$1/$number"_*)
        while [[ $text =~ --rung[\ =]([a-z][A-Za-z0-9-]*)(.*) ]]; do
            text=${BASH_REMATCH[2]}
            grep -qFx -- "${BASH_REMATCH[1]}" <<<"$("${programs[0]}" --list)" ||
                echo "$page:$line: lesson $number has no rung ${BASH_REMATCH[1]}"
        done
    done < <(parts lessons/[0-9]*/README.md | grep -e --rung)
}

unlinked_exercises() {
    local name number pages
    while read -r name number _; do
        pages=(lessons/"$number"*/README.md)
        [[ $(texts link "${pages[0]}") == *"../exercises/$name/"* ]] || echo "${pages[0]} does not link the exercise $name"
    done < <(grep -Ev '^(#|$)' lessons/exercises/list.txt)
}

# Each line of a walkthrough's first table starts a line that the lesson printed on the H100.
stale_tables() {
    local folder
    for folder in lessons/[0-9]*; do
        awk 'NR == FNR { printed = printed "\n" $0; next }
             /^```/ { inside = $0 == "```text" && !tables++; next }
             inside && $0 != "..." && !index(printed, "\n" $0) { print FILENAME ":" FNR ": this line is not recorded" }' \
            "docs/results/${folder#*/}.txt" "$folder/README.md"
    done
}

stale_figures() {
    local folder
    for folder in lessons/[0-9]*; do
        awk -v page_name="$folder" -f "$DOCS_TOOLS/figures.awk" docs/results/{*.txt,bench.csv} page=1 "$folder/README.md"
    done
}

# Each ratio in the README's row for a lesson is one of that lesson's races, to the digits that it gives.
stale_ratios() {
    awk -F, 'NR == FNR { races[substr($1, 1, 2)] = races[substr($1, 1, 2)] " " $7; next }
        /^\| \[[0-9][0-9] / {
            count = split(races[substr($0, 4, 2)], ratios, " ")
            for (rest = $0; match(rest, /[0-9.]+×/); rest = substr(rest, RSTART + RLENGTH)) {
                said = substr(rest, RSTART, RLENGTH - length("×"))
                format = "%." (index(said, ".") ? length(said) - index(said, ".") : 0) "f"
                for (i = count; i > 0 && sprintf(format, ratios[i]) != said;) i--
                if (!i) print FILENAME ":" FNR ": no race gave " said
            }
        }' docs/results/bench.csv README.md
}
