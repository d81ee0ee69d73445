#!/bin/sh
# Shares a batch among the tasks of a job array. The arguments are those of 'pixvet run':
#
#   sbatch --array=0-15 pixvet.sbatch photos -r -f resize=800,unsharp -o "small/{dir}/{stem}.jpg"
#
# A task may be requeued at any moment, and the whole array may be submitted again, at any size: only what is
# missing is done. The inputs must stay the same while an array runs. For GPUs, add --gpus=N before this
# file's name, and --device all after it.
#
#SBATCH --job-name=pixvet
#SBATCH --array=0-3
#SBATCH --cpus-per-task=4
#SBATCH --mem=4G
#SBATCH --requeue
#SBATCH --output=pixvet-%A_%a.log
#SBATCH --open-mode=append

# --resume keeps its records in the cache, and a requeued task may start on another node.
export PIXVET_CACHE_DIR="${PIXVET_CACHE_DIR:-$SLURM_SUBMIT_DIR/.pixvet-cache}"

exec pixvet run --shard auto --resume "$@"
