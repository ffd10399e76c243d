#include <texflow/io/rows.hpp>

#include "runtime/io/codecs/codec.hpp"
#include "runtime/io/meaning/exact.hpp"
#include "runtime/io/meaning/fitting.hpp"
#include "runtime/io/meaning/pixels.hpp"

namespace texflow::io {
namespace {

/// Asks the source for a frame, and gives `take` each run of rows once all its planes have come.
void for_each_run(const FrameSource& source, std::size_t index, const Frame& frame,
                  const std::function<void(int top, const Planes&)>& take) {
  Planes planes;
  int done = 0;
  const auto sink = [&](int plane, int top, const View& view) {
    const Image rows = borrowed(view, frame.size.width, plane == 0 ? frame.format : band_format(frame));
    require(plane == std::ssize(planes) && top == done && rows.size().height <= frame.size.height - done &&
                (plane == 0 || rows.size() == planes.front().size()),
            "a frame's rows must come from the top, each once, and to each sink in turn");
    const bool is_last = plane == frame.band_count;
    planes.push_back(is_last ? rows : rows.clone());
    if (!is_last) return;
    take(top, std::exchange(planes, {}));
    done += rows.size().height;
  };
  std::vector<RowSink> sinks;
  for (int plane = 0; plane <= frame.band_count; ++plane) sinks.emplace_back(std::bind_front(sink, plane));
  source(index, sinks);
  require(done == frame.size.height, "only {} of a frame's {} rows were given", done, frame.size.height);
}

Losses encode_gathered(Contents contents, const EncodeOptions& options, const FrameSource& source,
                       const ByteSink& file) {
  for (std::size_t i = 0; i < contents.frames.size(); ++i) {
    Frame& frame = contents.frames[i];
    Planes whole = new_planes(frame, frame.size);
    for_each_run(source, i, frame, [&](int top, const Planes& rows) {
      for (std::size_t plane = 0; plane < rows.size(); ++plane) paste(rows[plane], whole[plane], {0, top});
    });
    set_planes(frame, whole);
  }
  Encoded encoded = encode(contents, options);
  file(0, encoded.bytes);
  return std::move(encoded.losses);
}

/// Fits each run of a frame's rows to the format as the whole frame would be.
class FrameEncoder {
 public:
  FrameEncoder(const FrameSource& source, std::size_t index, const Frame& frame, const EncodeOptions& options,
               Losses& losses)
      : source_(source),
        index_(index),
        frame_(frame),
        options_(options),
        losses_(losses),
        plain_(without_labels(frame)) {}

  void write_to(Writer& writer) {
    if (storage_follows_pixels(frame_, options_.format)) survey();
    Frame first;
    for_each_run(source_, index_, frame_, [&](int top, const Planes& planes) {
      const Frame rows = fitted(planes);
      if (top == 0) {
        first = without_labels(rows);
        first.colour = frame_.colour;
        first.metadata = frame_.metadata;
        fit_label(first, options_.format);
        writer.begin(first);
      }
      require(rows.exact == first.exact && rows.stored == first.stored && rows.palette == first.palette,
              "a frame's rows were not the same when they were given again");
      writer.write(planes_of(rows));
    });
    clipping_.name(losses_);
  }

 private:
  Frame fitted(const Planes& planes) {
    Frame rows = plain_;
    set_planes(rows, planes);
    fit_samples(rows, options_, false, clipping_, losses_);
    return rows;
  }

  /// Gives up for all the rows what any of them cannot keep.
  void survey() {
    bool any_exact = false;
    bool all_exact = true;
    bool keeps_bits = true;
    Palette longest = plain_.palette;
    for_each_run(source_, index_, frame_, [&](int /*top*/, const Planes& planes) {
      const Frame rows = fitted(planes);
      any_exact |= rows.exact;
      all_exact &= rows.exact;
      keeps_bits &= rows.stored.bits != 0;
      if (rows.palette.size() > longest.size()) longest = rows.palette;
    });
    const bool mixed = any_exact && !all_exact;
    plain_.palette = mixed ? Palette() : longest;
    if (mixed || !keeps_bits) plain_.stored.bits = 0;
  }

  const FrameSource& source_;
  std::size_t index_;
  const Frame& frame_;
  const EncodeOptions& options_;
  Losses& losses_;
  Frame plain_;
  Clipping clipping_;
};

}  // namespace

std::string why_encoded_whole(const Contents& contents, const EncodeOptions& options) {
  const FormatFacts& facts = facts_of(options.format);
  if (available_codec(options.format).start == nullptr) return fmt::format("{} is written whole", facts.name);
  if (contents.frames.size() > 1 && facts.sequence != Sequence::pages) return "an animation is written whole";
  const auto is_mapped = [&](const Frame& frame) { return is_tone_mapped(frame, facts); };
  return std::ranges::any_of(contents.frames, is_mapped) ? "tone mapping needs its whole image" : "";
}

Losses encode_rows(const Contents& contents, const EncodeOptions& options, const FrameSource& source,
                   const ByteSink& file) {
  require(source != nullptr && file != nullptr, "encode_rows: the source or the file has no function");
  Contents fitted = contents;
  for (Frame& frame : fitted.frames) {
    require(frame.band_count >= 0, "a frame cannot have {} bands", frame.band_count);
    frame.bands_before_alpha = std::clamp(frame.bands_before_alpha, 0, frame.band_count);
  }
  Losses losses = all_losses(fitted);
  fit_header(fitted, options, losses);
  if (!why_encoded_whole(contents, options).empty()) return encode_gathered(contents, options, source, file);
  const std::unique_ptr<Writer> writer = available_codec(options.format).start(fitted, options, file, losses);
  for (std::size_t i = 0; i < fitted.frames.size(); ++i)
    FrameEncoder(source, i, fitted.frames[i], options, losses).write_to(*writer);
  writer->finish();
  return losses;
}

}  // namespace texflow::io
