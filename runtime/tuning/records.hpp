// Tuning records on disk: one file for each device and driver. docs/storage.md gives the format.
#pragma once

#include <filesystem>

#include "runtime/planner/costs.hpp"

namespace texflow::tuning {

/// Throws an `Error` if the text is damaged, of another version, or from another device.
planner::Records parse_records(std::string_view text, const backend::Abilities& device);
std::string records_text(const planner::Records& records, const backend::Abilities& device);

/// Empty if there is no cache directory.
std::filesystem::path records_path(const backend::Abilities& device);

/// Never null. A file that cannot be used counts as empty, with a warning.
std::shared_ptr<const planner::Records> load_records(const backend::Abilities& device);

/// Adds to the device's file, keeping what other processes have added. Warns if it cannot.
void save_records(const planner::Records& additions, const backend::Abilities& device);

/// Where both have a trial, `newer` wins.
void merge(const planner::Records& newer, planner::Records& records);

}  // namespace texflow::tuning
