#include "apps/texflow/run/scheduling/memory.hpp"

#include <algorithm>
#include <texflow/io/rows.hpp>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/numbers.hpp"

namespace texflow::command {
namespace {

struct StripForecast {
  std::uint64_t in_codecs = 0;
  std::uint64_t in_stages = 0;
  std::string why_whole;  // Some image is held whole all the same.
  bool reads_again = false;
};

// For all but the stages.
StripForecast forecast_codecs(const Workshop& shop, const Job& job, const Target& target, std::uint64_t result_bytes) {
  const Recipe& recipe = shop.recipes[target.pair];
  const io::RowReader reader(job.source.bytes(), decoding_for(shop, job.source));
  const io::Contents outline = recipe.outline(reader.contents(), target.format);
  const io::EncodeOptions encoding = recipe.encoding(target.format, reader.contents());
  StripForecast forecast{.in_codecs = reader.memory(), .why_whole = io::why_encoded_whole(outline, encoding)};
  constexpr std::uint64_t batches = 96 << 20;  // Of blocks that are compressed together.
  forecast.in_codecs += forecast.why_whole.empty() ? std::min(2 * result_bytes, batches) : 3 * result_bytes;
  if (!reader.why_whole().empty()) forecast.why_whole = reader.why_whole();
  return forecast;
}

// Throws if the stages need more than `limit`.
void forecast_stages(const Workshop& shop, const Job& job, const Target& target, std::uint64_t limit,
                     StripForecast& forecast) {
  const io::Contents& header = job.source.header();
  for (const io::Frame& frame : header.frames) {
    const std::optional<Pipeline> pipeline = shop.recipes[target.pair].with_bands(frame);
    if (!pipeline) continue;
    const Size size = &frame == header.frames.data() ? size_to_decode(shop, header) : frame.size;
    const StripReport report =
        explain_strips(*pipeline, std::vector(1 + frame.band_count, size), {.max_memory = limit});
    forecast.in_stages = std::max(forecast.in_stages, report.memory);
    forecast.reads_again = forecast.reads_again || report.passes > 1;
    if (!report.whole_filter.empty()) forecast.why_whole = fmt::format("{} needs its whole image", report.whole_filter);
  }
}

// Whole, one decoding serves every output, and nvJPEG may do it.
bool strips_may_be_faster(const Workshop& shop, const io::Contents& header) {
  return shop.recipes.size() == 1 && !(shop.has_nvjpeg && header.file_format == io::FileFormat::jpeg);
}

}  // namespace

// Every pair has a say, even one that is up to date, so that resuming changes no pixel.
Size size_to_decode(const Workshop& shop, const io::Contents& header) {
  const io::Frame& frame = header.frames.front();
  if (!shop.options.shrink_on_load || header.file_format != io::FileFormat::jpeg || header.frames.size() > 1) {
    return frame.size;
  }
  for (const int factor : {8, 4, 2}) {
    const Size reduced{parts_covering(frame.size.width, factor), parts_covering(frame.size.height, factor)};
    const auto allows = [&](const Recipe& recipe) { return recipe.allows_shrinking(frame, reduced); };
    bool allowed = false;
    // A size that the stages refuse is only a reason not to shrink.
    failure_of([&] { allowed = std::ranges::all_of(shop.recipes, allows); });
    if (allowed) return reduced;
  }
  return frame.size;
}

io::DecodeOptions decoding_for(const Workshop& shop, const SourceFile& source) {
  io::DecodeOptions decoding = source.decoding();
  const Size size = size_to_decode(shop, source.header());
  if (size != source.header().frames.front().size) decoding.at_least = size;
  return decoding;
}

std::uint64_t source_bytes(const io::Contents& header, Size first) {
  std::uint64_t bytes = 0;
  for (const io::Frame& frame : header.frames) {
    const Size size = &frame == header.frames.data() ? first : frame.size;
    bytes += packed_bytes(size, frame.format) + frame.band_count * packed_bytes(size, band_format(frame, frame.format));
  }
  return bytes;
}

// Twice the source, for turning it or for a decoder's own buffers, and twice a result, for its file. As much again for
// the device's copies and intermediates, and more with alpha or holes, since those are then floats.
std::uint64_t whole_bytes(const io::Contents& header, Size first, std::uint64_t result_bytes) {
  const bool as_floats = header.frames.front().has_alpha() || header.frames.front().no_data;
  return (as_floats ? 8 : 4) * (source_bytes(header, first) + result_bytes);
}

void choose_strips(const Workshop& shop, Job& job, Target& target, std::uint64_t result_bytes) {
  const io::Contents& header = job.source.header();
  const Size size = size_to_decode(shop, header);
  const std::uint64_t source = source_bytes(header, size);
  const std::uint64_t whole = whole_bytes(header, size, result_bytes);
  const std::uint64_t budget = shop.pixels.total();
  const std::uint64_t first = packed_bytes(size, header.frames.front().format) * (1 + header.frames.front().band_count);
  const bool is_large = std::max(first, result_bytes / header.frames.size()) >= least_streamed_bytes;
  if (whole <= budget && !(is_large && strips_may_be_faster(shop, header))) return;

  const auto try_whole = [&](const std::string& why) {
    if (whole <= budget) return;
    if (!why.empty()) check_fits_memory(shop.options, source + result_bytes, fmt::format("{}, and the pixels", why));
    if (!why.empty() && is_large) warn("{}: {}, so it passes --max-memory", job.input.path, why);
  };
  const auto is_tone_mapped = [&](const io::Frame& frame) {
    return shop.recipes[target.pair].to_srgb(frame) != Recipe::ToSrgb::never && io::has_high_range(frame);
  };
  if (std::ranges::any_of(header.frames, is_tone_mapped)) return try_whole("tone mapping needs its whole image");

  StripForecast forecast = forecast_codecs(shop, job, target, result_bytes);
  std::uint64_t limit = std::max(budget - std::min(budget, forecast.in_codecs), budget / 4 + 1);
  if (failure_of([&] { forecast_stages(shop, job, target, limit, forecast); })) {
    limit = std::numeric_limits<std::uint64_t>::max();
    if (const auto failure = failure_of([&] { forecast_stages(shop, job, target, limit, forecast); }))
      return try_whole(*failure);
  }
  const std::uint64_t memory = forecast.in_codecs + forecast.in_stages;
  // A small result may well be held whole.
  const bool saves = forecast.why_whole.empty() ? memory < whole : memory < source + result_bytes;
  if (!saves) return try_whole(forecast.why_whole);
  if (whole <= budget && forecast.reads_again) return;
  if (!forecast.why_whole.empty() && memory > budget) {
    check_fits_memory(shop.options, memory, fmt::format("{}, and the run", forecast.why_whole));
    if (is_large) warn("{}: {}, so it passes --max-memory", job.input.path, forecast.why_whole);
  }
  if (forecast.why_whole.empty() && forecast.in_stages > budget && is_large)
    warn("{}: its strips take {}, so it passes --max-memory", job.input.path, bytes_text(forecast.in_stages));
  target.strips = Target::Strips{.limit = limit, .memory = memory};
}

}  // namespace texflow::command
