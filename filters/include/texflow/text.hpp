// Pipeline text, such as `resize fit=800x800 | gaussian sigma=1`, `@file.flow` or `@name`. In text, values of pixels
// are on a scale of 0 to 255 at every depth. docs/filters.md has the stages.
#pragma once

#include <array>
#include <filesystem>
#include <string_view>
#include <texflow/catalog.hpp>
#include <texflow/graph.hpp>

namespace texflow {

namespace text {
struct ParsedScript;
}

/// How `parse_pipeline` reads.
struct TextOptions {
  /// Where relative paths in the text start. Empty is the working directory.
  std::filesystem::path directory{};
  /// The last channel of two or four is alpha, and spatial stages are wrapped in `Premultiplied`.
  bool alpha = false;
};

/// The error for a mistake points at it and gives the nearest valid name. Any thread may call it.
TEXFLOW_API Filter parse_pipeline(std::string_view text, const TextOptions& options = {});

/// What the last of two or four channels is.
enum class Alpha : std::uint8_t {
  apart,   ///< Alpha, but blurred and resized as any channel is: for pixels that are premultiplied already.
  weighs,  ///< Alpha, by which colours are premultiplied around the stages that mix pixels.
  data,    ///< A channel like the others, which `gain` and `lut` change too.
};

/// What the samples mean that a script is applied to.
struct Treatment {
  Alpha alpha = Alpha::apart;
  /// Stages that mix 8-bit or 16-bit pixels do so in linear light, as floats.
  bool linear = false;
  /// They are labels. Only the stages that move pixels run, by the nearest pixel, with 0 beyond the edge.
  bool mask = false;
  /// For `linear`: the light of evenly spaced samples from black to white, which never falls. Empty is sRGB's curve.
  std::vector<double> curve{};
  /// Samples of this value, and those that are not finite, are holes. No stage mixes them with their neighbours, and
  /// the result has them as `no_data_at` says. Masks ignore it.
  std::optional<double> no_data{};
};

/// The value of holes once an image goes from one depth to another: the same if it can be, and for a signed or float
/// result of unsigned samples, one that filters do not give.
TEXFLOW_API double no_data_at(double value, Depth from, Depth to);

/// What the `output` statement asks of a program that reads and writes files.
struct OutputSettings {
  enum class Strip : std::uint8_t { none, location, all };
  Strip strip = Strip::none;
  bool srgb = false;
};

/// Pipeline text that has been read and checked, with the files that it names. Immutable: copies refer to the same
/// one, and threads may share it.
class TEXFLOW_API Script {
 public:
  /// Takes a point (x, y) to (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]). The unit is a pixel, and (0, 0) is the
  /// top left corner of the first.
  using Mapping = std::array<double, 6>;

  /// One stage as it was written.
  struct Step {
    const StageInfo* stage = nullptr;  ///< In `stage_catalog`.
    int times = 1;
    bool only_moves = false;      ///< Each sample of its result is one of its input's, or the border's.
    bool has_border = false;      ///< It takes `border_value`.
    bool colours_border = false;  ///< And was given one.
    bool channels_apart = false;  ///< It does the same to every channel, and to each alone.
    bool measures = false;        ///< Any pixel of its result may depend on the whole image.
  };

  /// One with no stage.
  Script();
  /// Throws for every mistake that can be found without an image. Relative paths start at `directory`.
  explicit Script(std::string_view text, const std::filesystem::path& directory = {});

  [[nodiscard]] Filter filter(const Treatment& treatment = {}) const;

  [[nodiscard]] const std::vector<Step>& steps() const;
  /// One turn of one step.
  [[nodiscard]] Filter step_filter(std::size_t step, const Treatment& treatment = {}) const;
  /// Where one turn of a step moves points, given the sizes of its input and its result. Nothing if that is not
  /// affine, or not known.
  [[nodiscard]] std::optional<Mapping> step_mapping(std::size_t step, Size from, Size to) const;
  /// The sample that is white in the result. A gradient keeps its source's scale, so after `sobel` on `u8` it is 255.
  /// `white` is the input's; 0 means its depth's own.
  [[nodiscard]] double white_after(Format input, double white = 0) const;
  /// Likewise the alpha that is opaque, under `Alpha::weighs`. Where `sobel` changes the depth, it is that depth's own.
  [[nodiscard]] double opaque_after(Format input, double white = 0) const;

  /// The stages on one line, without comments, includes or spare blanks.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] const OutputSettings& output() const;
  /// Those that its stages read.
  [[nodiscard]] const std::vector<std::filesystem::path>& files() const;

 private:
  std::shared_ptr<const text::ParsedScript> parsed_;
  std::shared_ptr<const std::vector<Step>> steps_;
};

}  // namespace texflow
