#!/bin/bash
# Runs one shard of a texflow batch in each task of a Slurm job array:
#
#   sbatch --array=0-15 --cpus-per-task=8 --gpus=1 slurm-array.sh manifests/ photos/ -o out/ -p @ml224
#   cat manifests/shard-*-of-16.jsonl > manifest.jsonl
#
# The first argument is a folder for the manifests, and the rest go to `texflow run`. A task that is killed and
# requeued goes on where it stopped. To submit only some tasks again, set TEXFLOW_SHARDS to the full count.
# TEXFLOW names the program if it is not on the PATH.
#
#SBATCH --job-name=texflow
#SBATCH --requeue
#SBATCH --open-mode=append
set -euo pipefail

manifests=${1:?usage: sbatch --array=0-N slurm-array.sh MANIFEST_FOLDER RUN_ARGUMENTS...}
shift
shard=${SLURM_ARRAY_TASK_ID:?submit this with sbatch --array=0-N}
shards=${TEXFLOW_SHARDS:-$SLURM_ARRAY_TASK_COUNT}
if [[ -z ${TEXFLOW_SHARDS:-} ]] && ((SLURM_ARRAY_TASK_MIN != 0 || SLURM_ARRAY_TASK_MAX != shards - 1)); then
  echo "number the tasks from 0 without gaps, or set TEXFLOW_SHARDS" >&2
  exit 2
fi

limits=()
if [[ -n ${SLURM_CPUS_PER_TASK:-} ]]; then limits+=(--jobs "$SLURM_CPUS_PER_TASK"); fi
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * ${SLURM_CPUS_ON_NODE:-1}))}
if ((megabytes > 1)); then limits+=(--max-memory "$((megabytes / 2))M"); fi

exec "${TEXFLOW:-texflow}" run --shard "$shard/$shards" --resume \
  --manifest "$manifests/shard-$shard-of-$shards.jsonl" "${limits[@]}" "$@"
