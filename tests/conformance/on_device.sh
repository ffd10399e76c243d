#!/usr/bin/env bash
# Usage: on_device.sh BIN rusticl|amd|intel [TESTS]. Runs the conformance suite with only that OpenCL device in sight.
set -euo pipefail

bin=$(realpath "$1")
unset OCL_ICD_FILENAMES
case $2 in
  rusticl) export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe ;;
  amd | intel) export OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd TEXFLOW_MOCK_GPU=$2 LD_PRELOAD=$bin/mocks/opencl_gpu.so ;;
  *)
    echo "there is no device $2; name rusticl, amd or intel" >&2
    exit 2
    ;;
esac
TEXFLOW_TEST_DEVICES=opencl:0 exec "$bin/texflow-test-conformance" "${3:-~[nvrtc]~[.]}"
