// Who can be timed. A contender refers to its rig, which must outlive it.
#pragma once

#include "apps/bench/measure/trial.hpp"

namespace texflow::bench {

/// The cell's filter as a pipeline.
Pipeline compile_cell(const Cell& cell, const Device& device, const CompileOptions& options);

/// The plan's variants and storages.
std::string route_of(const PlanReport& plan);

/// Times one pipeline on the trial's buffers.
Entry pipeline_entry(const std::string& column, const Pipeline& pipeline, const Rig& rig, Trial& trial,
                     std::optional<Storage> storage);

/// The untuned plan; and as the options ask, the column "tuned" and every variant.
Contender texflow_contender(const std::string& column, const Rig& rig, const Options& options);

/// The column "copy": the fastest plain copy of the same bytes.
Contender floor_contender(const Rig& rig);

/// The column "NPP": its fastest route. It has no column where the build or the rig cannot run NPP.
Contender npp_contender(const Rig& rig);

/// The column "CV-CUDA": its fastest way. It has no column where the rig cannot run CUDA.
Contender cvcuda_contender(const Rig& rig, const Options& options);

/// The column "UMat": OpenCV's OpenCL path on the rig's device.
Contender umat_contender(const Rig& rig);

/// The column "OpenCV": its CPU functions.
Contender opencv_contender(const Rig& rig);

/// Names the device and the method in the results.
void describe(const Rig& rig, Results& results);

/// A whole table of texflow beside NPP and the floor.
void run_beside_npp(const std::vector<Cell>& cells, const Options& options, Results& results);

/// The same with CV-CUDA too, or on a CPU device beside OpenCV.
void run_beside_peers(const std::vector<Cell>& cells, const Options& options, Results& results);

}  // namespace texflow::bench
