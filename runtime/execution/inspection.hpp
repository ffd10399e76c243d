// What tests and benchmarks may see of a pipeline, beyond the public interface.
#pragma once

#include <texflow/pipeline.hpp>

#include "runtime/planner/costs.hpp"
#include "runtime/planner/outline.hpp"

namespace texflow::execution {

/// For host images of these sizes.
planner::Outline outline_for(const Pipeline& pipeline, const std::vector<Size>& input_sizes);

/// The variants that any of its kernels offers for host images of these sizes, each once, defaults first.
std::vector<std::string> variant_names(const Pipeline& pipeline, const std::vector<Size>& input_sizes);
std::vector<std::string> variant_names(const Pipeline& pipeline, const Batch& batch);

/// The same pipeline, in which every kernel that has this variant uses it.
Pipeline with_variant(const Pipeline& pipeline, std::string name);

/// The same pipeline with plans that are never fitted to sizes and, if that differs, with plans that always are.
std::vector<Pipeline> general_and_fitted(const Pipeline& pipeline);

/// The same pipeline, planned by these records and no others.
Pipeline with_records(const Pipeline& pipeline, planner::Records records);

/// What the backend bound in the last run: each kernel's reads, then its write.
std::vector<Storage> bound_storages(const Runner& runner);

}  // namespace texflow::execution
