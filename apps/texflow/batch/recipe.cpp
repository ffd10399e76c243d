#include "apps/texflow/batch/recipe.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "apps/texflow/common/errors.hpp"
#include "runtime/io/files.hpp"

namespace texflow::command {
namespace {

bool is_colour_stage(const Script::Step& stage) { return stage.stage->role == StageRole::colour; }

bool may_change_colours(const Script::Step& stage) {
  return is_colour_stage(stage) || stage.stage->role == StageRole::unknown;
}

// The device and the decoder are left out: their results agree within the stated tolerances.
std::uint64_t fingerprint_of(const BatchOptions& batch, const OutputOptions& output, OutputSettings::Strip strip,
                             bool srgb) {
  std::string all = fmt::format("{}\n{} {} {} {} {} {} {} {} {} {}", output.script.text(), output.quality.value_or(0),
                                static_cast<int>(output.subsampling), output.lossless,
                                fmt::join(output.background, ","), static_cast<int>(strip), srgb, output.linear,
                                batch.mask, batch.shrink_on_load, batch.device.compile.reproducible);
  for (const fs::path& file : output.script.files()) all += digest_of(io::as_text(io::read_bytes(file)));
  return hash_of(all);
}

// A resize that has only colour stages before it.
std::optional<Filter> up_to_resize(const Script& script) {
  const auto resize = std::ranges::find_if_not(script.steps(), is_colour_stage);
  if (resize == script.steps().end() || resize->stage->name != "resize") return std::nullopt;
  return script.step_filter(resize - script.steps().begin());
}

}  // namespace

Filter filter_for_files(const BatchOptions& batch, const OutputOptions& output) {
  return output.script.filter({.alpha = Alpha::weighs, .linear = output.linear, .mask = batch.mask});
}

Recipe::Recipe(const BatchOptions& batch, const OutputOptions& output, const Device& device)
    : output_(output), mask_(batch.mask), strip_(output.stripped()), keeps_pixels_(output.script.steps().empty()) {
  // Without its profile, an image is taken for sRGB.
  if (!mask_ && (output.srgb || output.script.output().srgb || strip_ == OutputSettings::Strip::all)) {
    const bool cares = output.linear || std::ranges::any_of(output.script.steps(), may_change_colours);
    to_srgb_ = cares ? ToSrgb::first : ToSrgb::last;
  }
  fingerprint_ = fingerprint_of(batch, output, strip_, to_srgb_ != ToSrgb::never);

  const Filter filter = filter_for_files(batch, output);
  const auto head = batch.shrink_on_load && !mask_ ? up_to_resize(output.script) : std::nullopt;
  bool takes_any = false;
  for (const Depth depth : {Depth::u8, Depth::u16, Depth::s16, Depth::f32}) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Format format = make_format(depth, channels);
      try {
        pipelines_.emplace(format, compile(filter, format, device, batch.device.compile));
        takes_any = true;
        if (head && (format == Format::u8x1 || format == Format::u8x3)) {
          up_to_resize_.emplace(format, compile(*head, format, device));
        }
      } catch (const Error& error) {
        pipelines_.emplace(format, error);
      }
    }
  }
  if (!takes_any) fail(ErrorKind::invalid_argument, "{}", std::get<Error>(pipelines_.at(Format::u8x3)).what());
}

const Pipeline& Recipe::pipeline(Format input) const {
  const auto& compiled = pipelines_.at(input);
  if (const auto* error = std::get_if<Error>(&compiled)) throw Error(*error);
  return std::get<Pipeline>(compiled);
}

bool Recipe::allows_shrinking(Size full, Size reduced, Format format) const {
  const auto head = up_to_resize_.find(format);
  if (head == up_to_resize_.end()) return false;
  const Size wanted = head->second.output_size(full);
  return reduced.width >= wanted.width && reduced.height >= wanted.height &&
         head->second.output_size(reduced) == wanted;
}

Recipe::ToSrgb Recipe::to_srgb(const io::Metadata& metadata) const {
  return to_srgb_ == ToSrgb::never || metadata.icc.empty() || io::is_srgb(metadata.icc) ? ToSrgb::never : to_srgb_;
}

void Recipe::trim(io::Metadata& metadata, Format input, Format result) const {
  if (to_srgb_ != ToSrgb::never && !metadata.icc.empty()) io::declare_srgb(metadata);
  if (strip_ == OutputSettings::Strip::all) metadata = {};
  if (strip_ == OutputSettings::Strip::location) io::strip_location(metadata);
  // A grey profile does not describe colours, nor the reverse.
  if ((channels_of(input) < 3) != (channels_of(result) < 3)) metadata.icc.clear();
}

io::EncodeOptions Recipe::encoding(io::FileFormat format, const io::Header& input) const {
  const bool was_lossless_webp = input.file_format == io::FileFormat::webp && !input.lossy;
  return {.format = format,
          .quality = output_.quality.value_or(io::EncodeOptions{}.quality),
          .subsampling = output_.subsampling,
          .lossless = output_.lossless || (format == io::FileFormat::webp && was_lossless_webp && !output_.quality),
          .background = output_.background,
          .labels = mask_};
}

}  // namespace texflow::command
