#include "apps/texflow/run/filtering/recipe.hpp"

#include <algorithm>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// Transfer curves, by their numbers in ITU-T H.273.
constexpr int linear_transfer = 8;
constexpr int srgb_transfer = 13;
constexpr int pq_transfer = 16;
constexpr int hlg_transfer = 18;

bool may_change_colours(const Script::Step& step) {
  return step.stage->role == StageRole::colour || step.stage->role == StageRole::unknown;
}

// Journals of every release hold it, so what was added later counts only where it is used. The device and the decoder
// are left out: their results agree within the stated tolerances.
std::uint64_t fingerprint_of(const RunOptions& options, const OutputOptions& output, bool asks_srgb) {
  const bool srgb = asks_srgb || (!options.mask && output.stripped() == OutputSettings::Strip::all);
  std::string all =
      fmt::format("{}\n{} {} {} {} {} {} {} {} {} {}", output.script.text(), output.quality.value_or(0),
                  static_cast<int>(output.subsampling), output.lossless, fmt::join(output.background, ","),
                  static_cast<int>(output.stripped()), srgb, output.linear, options.mask, options.shrink_on_load,
                  options.device.compile.reproducible);
  if (options.no_alpha) all += " no alpha";
  if (options.first_frame) all += " first frame";
  if (output.shapes_tiff())
    all += fmt::format(" tiff {} {} {}", static_cast<int>(output.compression), output.tile, output.pyramid);
  for (const fs::path& file : output.script.files()) all += digest_of(as_text(read_bytes(file)));
  return hash_of(all);
}

// A resize that has only stages before it that give the same whether they come before shrinking or after.
std::optional<Filter> up_to_resize(const Script& script) {
  const auto resize = std::ranges::find_if_not(script.steps(), [](const Script::Step& step) {
    return step.stage->name == "color" || step.stage->name == "gain" || step.stage->name == "convert";
  });
  if (resize == script.steps().end() || resize->stage->name != "resize") return std::nullopt;
  return script.step_filter(resize - script.steps().begin());
}

// One curve serves all channels: green's, which gives most of the light. Rounding in a profile can make it fall.
std::vector<double> light_curve(const io::Frame& frame) {
  const auto curves = io::transfer_curves(frame.colour, depth_of(frame.format) == Depth::u8 ? 256 : 4096);
  std::vector<double> curve;
  for (const double light : curves[1]) curve.push_back(std::max(light, curve.empty() ? 0 : curve.back()));
  return curve;
}

// `to_srgb` and `to_linear` change the curve that the samples are on, so a label of the old one would be untrue.
void relabel(const Script& script, io::Contents& contents, io::ColourSpace& colour) {
  int encodings = 0;
  for (const Script::Step& step : script.steps()) {
    encodings += step.stage->name == "to_srgb" ? 1 : step.stage->name == "to_linear" ? -1 : 0;
  }
  if (encodings == 0 || colour == io::ColourSpace{} || (encodings > 0 && io::has_srgb_curve(colour))) return;
  if (colour.code_points) {
    colour.code_points->transfer = encodings > 0 ? srgb_transfer : linear_transfer;
  } else if (!io::is_srgb(colour)) {
    contents.losses.push_back({.what = "its colour profile, whose curve the stages have changed"});
  }
  colour.icc.clear();
}

// RGB is a picture without them. One band of many is not, and is refused on encoding.
void drop_bands_beside_colours(io::Contents& contents, io::Frame& frame) {
  if (frame.band_count == 0 || frame.exact || channels_of(frame.format) < 3) return;
  contents.losses.push_back(
      {.what = fmt::format("its {}, not marked as alpha", counted(frame.band_count, "further band"))});
  frame.bands.clear();
  frame.band_count = frame.bands_before_alpha = 0;
}

}  // namespace

Treatment usual_treatment(const RunOptions& options, const OutputOptions& output) {
  return {.alpha = options.no_alpha ? Alpha::data : Alpha::weighs, .linear = output.linear, .mask = options.mask};
}

Recipe::Recipe(const RunOptions& options, const OutputOptions& output, const Device& device)
    : options_(options),
      output_(output),
      asks_srgb_(!options.mask && (output.srgb || output.script.output().srgb)),
      computes_(!options.mask && !std::ranges::all_of(output.script.steps(), &Script::Step::only_moves)),
      fingerprint_(fingerprint_of(options, output, asks_srgb_)),
      stages_(output.script, usual_treatment(options, output), device, options.device.compile) {
  const auto head = options.shrink_on_load && !options.mask ? up_to_resize(output.script) : std::nullopt;
  if (!head) return;
  for (const Format format : {Format::u8x1, Format::u8x3})
    up_to_resize_.emplace(format, compile(*head, format, device));
}

io::Strip Recipe::strip() const {
  constexpr std::array by_setting{io::Strip::none, io::Strip::location, io::Strip::all};
  return by_setting.at(static_cast<std::size_t>(output_.stripped()));
}

bool Recipe::only_removes_metadata(const io::Contents& input, io::FileFormat format) const {
  return input.file_format == io::FileFormat::jpeg && format == io::FileFormat::jpeg && strip() != io::Strip::none &&
         !has_stages() && !output_.quality && output_.subsampling == io::Subsampling::automatic &&
         to_srgb(input.frames.front()) == ToSrgb::never;
}

bool Recipe::allows_shrinking(const io::Frame& frame, Size reduced) const {
  const auto head = up_to_resize_.find(frame.format);
  if (head == up_to_resize_.end()) return false;
  const Size wanted = head->second.output_size(frame.size);
  return reduced.width >= wanted.width && reduced.height >= wanted.height &&
         head->second.output_size(reduced) == wanted;
}

std::pair<Size, Format> Recipe::result_of(const io::Frame& frame) const {
  const auto stages = passage_for(frame).image;
  if (!stages) return {frame.size, frame.format};
  return {stages->pipeline().output_size(frame.size), stages->result_format()};
}

// Stripping takes the profile too, but not at the cost of the only copy's colours, or of a high dynamic range.
bool Recipe::drops_label(const io::Frame& frame) const {
  if (frame.exact || frame.colour == io::ColourSpace{}) return false;
  const int transfer = frame.colour.code_points.value_or(io::CodePoints{}).transfer;
  const bool is_wide = transfer == linear_transfer || transfer == pq_transfer || transfer == hlg_transfer;
  return asks_srgb_ || (strip() == io::Strip::all && !options_.in_place && !is_wide);
}

Recipe::ToSrgb Recipe::to_srgb(const io::Frame& frame) const {
  if (!drops_label(frame) || io::is_srgb(frame.colour)) return ToSrgb::never;
  if (output_.linear || std::ranges::any_of(output_.script.steps(), may_change_colours)) return ToSrgb::first;
  // A gradient, say, is no longer a colour.
  const bool keeps_format =
      stages_.get(usual_treatment(options_, output_), frame.format)->result_format() == frame.format;
  return keeps_format ? ToSrgb::last : ToSrgb::first;
}

void Recipe::convert_colours(io::Frame& frame) const {
  if (drops_label(frame)) io::convert_to_srgb(frame);
}

Passage Recipe::passage_for(const io::Frame& frame) const {
  if (!has_stages()) return {};
  const auto& steps = output_.script.steps();
  Treatment treatment = usual_treatment(options_, output_);
  if (frame.exact && !options_.mask) treatment = {.alpha = Alpha::data};
  if (!frame.exact && (computes_ || std::ranges::any_of(steps, &Script::Step::has_border))) {
    treatment.no_data = frame.no_data;
  }
  const bool is_coded = depth_of(frame.format) == Depth::u8 || depth_of(frame.format) == Depth::u16;
  if (treatment.linear && computes_ && is_coded && !drops_label(frame) && !io::has_srgb_curve(frame.colour)) {
    treatment.curve = light_curve(frame);
  }
  if (frame.band_count == 0) return {stages_.get(treatment, frame.format)};

  const auto mixes = std::ranges::find(steps, false, &Script::Step::channels_apart);
  if (mixes != steps.end() && !options_.mask) {
    fail(ErrorKind::unsupported, "{} does not treat each channel alone and alike, so it cannot take {} bands",
         mixes->stage->name, channels_of(frame.format) + frame.band_count);
  }
  return {stages_.get(treatment, frame.format), stages_.get(treatment, band_format(frame, frame.format))};
}

std::optional<Pipeline> Recipe::with_bands(const io::Frame& frame) const {
  const auto [image, bands] = passage_for(frame);
  if (!image) return std::nullopt;
  if (!bands) return image->pipeline();
  Graph graph;
  graph.output(graph.input(frame.format) | image->filter());
  for (int i = 0; i < frame.band_count; ++i)
    graph.output(graph.input(band_format(frame, frame.format)) | bands->filter());
  return graph.compile(image->pipeline().device(), options_.device.compile);
}

void Recipe::describe_values(io::Contents& contents, io::Frame& frame, const Stages& stages) const {
  const Format input = std::exchange(frame.format, stages.result_format());
  if (!computes_) return;
  const Depth depth = depth_of(frame.format);
  frame.palette.clear();
  if (frame.stored.bits <= 16 || depth != depth_of(input)) {
    frame.stored.kind = {};
    frame.stored.bits = 0;
  }
  if (frame.no_data) frame.no_data = no_data_at(*frame.no_data, depth_of(input), depth);
  const bool is_unsigned = depth == Depth::u8 || depth == Depth::u16;
  frame.opaque = is_unsigned || options_.no_alpha ? 0 : output_.script.opaque_after(input, frame.white);
  frame.white = is_unsigned ? 0 : output_.script.white_after(input, frame.white);
  relabel(output_.script, contents, frame.colour);
}

std::vector<Passage> Recipe::describe(io::Contents& contents, io::FileFormat format) const {
  io::strip(contents, strip());
  std::vector<Passage> passages;
  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    io::Frame& frame = contents.frames[i];
    passages.push_back(passage_for(frame));
    if (const auto& stages = passages.back().image) {
      const Size size = stages->pipeline().output_size(frame.size);
      io::follow(contents, i, {size, stages->mapping(frame.size, size), computes_});
      describe_values(contents, frame, *stages);
    }
    if (!io::facts_of(format).bands) drop_bands_beside_colours(contents, frame);
    if (options_.no_alpha && frame.has_alpha() && !io::facts_of(format).alpha) {
      fail(ErrorKind::unsupported, "{} cannot hold the channel that --no-alpha makes data; color to=rgb drops it",
           io::facts_of(format).name);
    }
  }
  return passages;
}

io::Contents Recipe::outline(io::Contents header, io::FileFormat format) const {
  describe(header, format);
  for (io::Frame& frame : header.frames) convert_colours(frame);
  return header;
}

io::EncodeOptions Recipe::encoding(io::FileFormat format, const io::Contents& input) const {
  // What was lossless stays so, unless another format or a quality was asked for.
  const bool asks_loss = format == io::FileFormat::tiff && output_.compression == io::Compression::jpeg;
  const bool was_lossless =
      !input.lossy && !asks_loss && io::facts_of(format).lossless && (input.file_format == format || !output_.format);
  return {.format = format,
          .quality = output_.quality.value_or(io::EncodeOptions{}.quality),
          .subsampling = output_.subsampling,
          .lossless = output_.lossless || (was_lossless && !output_.quality),
          .background = output_.background,
          .compression = output_.compression,
          .tile = output_.tile,
          .pyramid = output_.pyramid,
          .alpha_is_data = options_.no_alpha};
}

}  // namespace texflow::command
