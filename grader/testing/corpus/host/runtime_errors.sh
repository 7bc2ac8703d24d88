#!/bin/bash
# Prints the toolkit's major version, then what each misuse of the runtime returns. The arguments
# are the command that starts runtime_errors.cu. To renew a recording, on a machine with a GPU:
#   ./runtime_errors.sh grader run runtime_errors.cu --backend gpu -- >runtime_errors.13.txt
# Those here are from an NVIDIA H200, with CUDA 12.9 and 13.0.
for group in version allocations directions copies events queries launches \
  null misaligned assert trap; do
  "$@" "$group"
done
exit 0
