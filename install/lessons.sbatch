#!/usr/bin/env bash
# A Slurm job array: task N runs lesson N on a GPU, and leaves its CSV in build/cluster/JOB/.
# install/array.sh builds, submits and gathers in one go. By hand, from the top of the checkout, after `make all`:
#   sbatch -C TitanX install/lessons.sbatch [OPTION FOR THE LESSONS...]
#   install/array.sh --gather JOB
# Give sbatch your site's -C, --partition or --account. Some sites spell --gres=gpu:1 as --gpus=1. Leave out --mem on DAS.
#SBATCH --job-name=cuda-lessons
#SBATCH --array=1-9,13
#SBATCH --nodes=1
#SBATCH --gres=gpu:1
#SBATCH --time=15
#SBATCH --output=build/lessons-%A_%a.log
set -euo pipefail

number=$(printf %02d "${SLURM_ARRAY_TASK_ID:?this is a job array: submit it with sbatch, or use install/array.sh}")
source=$(compgen -G "lessons/${number}_*") || {
    echo "There is no lesson $number in $PWD. Submit from the top of the checkout." >&2
    exit 2
}
lesson=${source#lessons/}
results=build/cluster/$SLURM_ARRAY_JOB_ID
[[ -x build/gpu/$lesson ]] || {
    echo "build/gpu/$lesson is not built. Run 'make all' first." >&2
    exit 2
}

mkdir -p "$results"
echo "$lesson on $SLURMD_NODENAME"
status=0
"build/gpu/$lesson" --csv ${1+"$@"} >"$results/$lesson.csv" || status=$?
# Written last, so that a task cut off by the time limit is told from one that finished.
echo "$status $SLURMD_NODENAME" >"$results/$lesson.status"
exit "$status"
