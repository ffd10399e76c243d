// The options with which several subcommands choose a device, a plan and something to plan.
#pragma once

#include <texflow/text.hpp>

#include "apps/texflow/common/command.hpp"

namespace texflow::command {

struct DeviceOptions {
  std::optional<std::string> device;  ///< Default: the best.
  CompileOptions compile;
  bool tune = false;
  TuneOptions tuning;

  /// `--device`, `--storage`, `--reproducible`, `--verbose` and, if asked, `--tune`. They refer to this object.
  OptionGroup declare(bool with_tune);
  [[nodiscard]] Device open() const;
  /// The same, but `all` gives every GPU.
  [[nodiscard]] std::vector<Device> open_all() const;
};

/// A pipeline and an imagined image, for the subcommands that read no file.
struct Subject {
  std::optional<Script> script;
  Size size{1920, 1080};
  Format format = Format::u8x3;
  Treatment treatment{.alpha = Alpha::weighs};

  /// `-p`, `--size`, `--pixel`, `--no-alpha`, `--linear` and `--mask`. They refer to this object.
  OptionGroup declare();
  /// Throws if `-p` was not given.
  [[nodiscard]] Filter filter() const;
};

/// The same options, showing progress until `hide_progress`.
TuneOptions with_progress(TuneOptions tuning);

/// Measures the filter on images like this, showing progress, and keeps the records.
void tune_on(const Device& device, const DeviceOptions& options, const Filter& filter, Size size, Format format);

/// `cuda:0 (NVIDIA H200)`.
std::string device_title(const Device& device);

std::vector<std::string> storage_names(const std::vector<Storage>& storages);

}  // namespace texflow::command
