// What `texflow run` was asked to do.
#pragma once

#include <texflow/io/codecs.hpp>

#include "apps/texflow/common/planning.hpp"

namespace texflow::command {

namespace fs = std::filesystem;

struct Shard {
  int index = 0;
  int count = 1;
};

enum class JpegCodec : std::uint8_t { automatic, cpu, nvjpeg };

/// One `-p ... -o ...` pair.
struct OutputOptions {
  Script script;
  fs::path path;         ///< Empty with `--in-place`.
  bool is_file = false;  ///< Set by `settle`.
  std::optional<io::FileFormat> format;
  std::optional<int> quality;
  io::Subsampling subsampling = io::Subsampling::automatic;
  bool lossless = false;
  io::Compression compression = io::Compression::automatic;
  int tile = 0;
  bool pyramid = false;
  std::string suffix;
  io::Colour background = io::EncodeOptions{}.background;
  std::optional<OutputSettings::Strip> strip;  ///< Default: as the script says.
  bool srgb = false;
  bool linear = false;

  [[nodiscard]] bool shapes_tiff() const { return compression != io::Compression::automatic || tile > 0 || pyramid; }
  [[nodiscard]] OutputSettings::Strip stripped() const { return strip.value_or(script.output().strip); }
};

struct RunOptions {
  std::vector<fs::path> inputs;
  std::vector<fs::path> lists;
  fs::path root;
  Shard shard;
  bool mask = false;
  bool no_alpha = false;
  bool first_frame = false;
  std::uint64_t max_pixels = io::DecodeOptions{}.max_pixels;

  std::vector<OutputOptions> outputs;
  bool overwrite = false;
  bool in_place = false;
  bool keep_extension = false;
  bool resume = false;
  bool dry_run = false;
  fs::path manifest;
  bool quiet = false;

  int jobs = 0;                  ///< 0 until `settle`.
  std::uint64_t max_memory = 0;  ///< Likewise.
  JpegCodec decoder = JpegCodec::automatic;
  JpegCodec encoder = JpegCodec::automatic;
  bool shrink_on_load = false;
  DeviceOptions device;
};

/// Refuses options that contradict each other, and fills in those that depend on the machine or the files.
void settle(RunOptions& options);

/// Throws if one file's bytes or pixels are so many that the system might kill the whole run for them.
void check_fits_memory(const RunOptions& options, std::uint64_t bytes, std::string_view what);

}  // namespace texflow::command
