#pragma once

#include <map>
#include <variant>

#include "apps/texflow/batch/options.hpp"

namespace texflow::command {

/// How one `-p ... -o ...` pair makes a file from an image. Immutable, so threads share it.
class Recipe {
 public:
  /// Compiles for every format that files have, which fixes the tuning records for the whole batch.
  Recipe(const BatchOptions& batch, const OutputOptions& output, const Device& device);

  /// Changes whenever the files would.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }

  /// Throws if the stages do not take the format.
  [[nodiscard]] const Pipeline& pipeline(Format input) const;
  /// Whether it has no stage, so that an image need not visit the device.
  [[nodiscard]] bool keeps_pixels() const { return keeps_pixels_; }
  /// Whether an image of size `reduced` can stand in for one of size `full`: it starts by shrinking both to one size.
  [[nodiscard]] bool allows_shrinking(Size full, Size reduced, Format format) const;

  enum class ToSrgb : std::uint8_t { never, first, last };
  /// Last where the stages do not care, since the image is then usually smaller.
  [[nodiscard]] ToSrgb to_srgb(const io::Metadata& metadata) const;
  /// Leaves what a result in this format should carry.
  void trim(io::Metadata& metadata, Format input, Format result) const;
  [[nodiscard]] io::EncodeOptions encoding(io::FileFormat format, const io::Header& input) const;

 private:
  const OutputOptions& output_;
  bool mask_;
  OutputSettings::Strip strip_;
  ToSrgb to_srgb_ = ToSrgb::never;
  bool keeps_pixels_;
  std::uint64_t fingerprint_;
  std::map<Format, std::variant<Pipeline, Error>> pipelines_;
  std::map<Format, Pipeline> up_to_resize_;
};

/// The pair's stages, as they are applied to the pixels of files.
Filter filter_for_files(const BatchOptions& batch, const OutputOptions& output);

}  // namespace texflow::command
