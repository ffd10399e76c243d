#pragma once

#include "apps/texflow/run/filtering/stages.hpp"
#include "apps/texflow/run/options.hpp"

namespace texflow::command {

/// Of each further band of a frame whose image has this format.
inline Format band_format(const io::Frame& frame, Format image) {
  return frame.exact && frame.stored.bits > 16 ? image : make_format(depth_of(image), 1);
}

/// What one frame's pixels go through. A part is null if there are no such pixels, or no stage.
struct Passage {
  std::shared_ptr<const Stages> image;
  std::shared_ptr<const Stages> bands;
};

/// How one `-p ... -o ...` pair makes a file from what an input holds, on one device. Any thread may use it.
class Recipe {
 public:
  Recipe(const RunOptions& options, const OutputOptions& output, const Device& device);

  /// Changes whenever the files would.
  [[nodiscard]] std::uint64_t fingerprint() const { return fingerprint_; }
  [[nodiscard]] bool has_stages() const { return !output_.script.steps().empty(); }
  [[nodiscard]] io::Strip strip() const;

  /// Whether the output is the input's own compressed data, with less metadata.
  [[nodiscard]] bool only_removes_metadata(const io::Contents& input, io::FileFormat format) const;
  /// Whether an image of size `reduced` can stand in for the frame: it starts by shrinking both to one size.
  [[nodiscard]] bool allows_shrinking(const io::Frame& frame, Size reduced) const;
  /// Throws if the stages do not take the frame.
  [[nodiscard]] std::pair<Size, Format> result_of(const io::Frame& frame) const;
  /// One pipeline for the frame's image and then each of its bands. Nothing if there is no stage.
  [[nodiscard]] std::optional<Pipeline> with_bands(const io::Frame& frame) const;

  enum class ToSrgb : std::uint8_t { never, first, last };
  /// When the frame's pixels are converted. Last where the stages do not care, since they are then usually fewer.
  [[nodiscard]] ToSrgb to_srgb(const io::Frame& frame) const;
  /// Converts them if the output is to be sRGB, and otherwise does nothing.
  void convert_colours(io::Frame& frame) const;

  /// Makes the contents describe the result, in all but their pixels. Returns each frame's way there.
  std::vector<Passage> describe(io::Contents& contents, io::FileFormat format) const;
  /// What the output will hold, from a header.
  [[nodiscard]] io::Contents outline(io::Contents header, io::FileFormat format) const;
  [[nodiscard]] io::EncodeOptions encoding(io::FileFormat format, const io::Contents& input) const;

 private:
  [[nodiscard]] bool drops_label(const io::Frame& frame) const;
  [[nodiscard]] Passage passage_for(const io::Frame& frame) const;
  void describe_values(io::Contents& contents, io::Frame& frame, const Stages& stages) const;

  const RunOptions& options_;
  const OutputOptions& output_;
  bool asks_srgb_;
  bool computes_;  // Some stage does more than move samples.
  std::uint64_t fingerprint_;
  StagesCache stages_;
  std::map<Format, Pipeline> up_to_resize_;
};

/// How the pair's stages take the pixels of an ordinary file.
Treatment usual_treatment(const RunOptions& options, const OutputOptions& output);

}  // namespace texflow::command
