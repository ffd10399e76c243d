#include "apps/texflow/run/scheduling/streaming.hpp"

#include <algorithm>
#include <cstring>
#include <future>
#include <texflow/io/rows.hpp>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/numbers.hpp"
#include "apps/texflow/run/scheduling/delivery.hpp"
#include "apps/texflow/run/scheduling/interruption.hpp"
#include "apps/texflow/run/scheduling/memory.hpp"

namespace texflow::command {
namespace {

Image sharing_pixels(const View& rows) {
  auto* pixels = static_cast<std::byte*>(rows.handle()) + rows.offset();
  return {rows.size(), rows.format(), std::shared_ptr<std::byte>(std::shared_ptr<void>(), pixels)};
}

Image in_srgb(const View& rows, const io::Frame& frame) {
  io::Frame part{.image = sharing_pixels(rows), .format = rows.format(), .white = frame.white, .colour = frame.colour};
  io::convert_to_srgb(part);
  return part.image;
}

// For a frame that meets no stage. One strip is written while the next is read.
void copy_in_strips(const io::Frame& frame, const std::vector<RowSource>& sources, const std::vector<RowSink>& sinks,
                    std::uint64_t limit) {
  const auto [width, height] = sources.front().size;
  const std::uint64_t row = packed_bytes({width, 1}, frame.format) * sources.size();
  const auto rows =
      static_cast<int>(std::clamp<std::uint64_t>(std::min<std::uint64_t>(limit / 2, 8 << 20) / row, 1, height));
  std::array<std::vector<Image>, 2> buffers;
  std::future<void> writing;
  for (int top = 0; top < height; top += rows) {
    std::vector<Image>& planes = buffers[top / rows % 2];
    std::vector<View> views;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      if (planes.size() == i)
        planes.emplace_back(Size{width, rows}, i == 0 ? frame.format : band_format(frame, frame.format));
      views.push_back(planes[i].view().roi({0, 0, width, std::min(rows, height - top)}));
      sources[i].read(top, views.back());
    }
    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, [&sinks, top, views] {
      for (std::size_t i = 0; i < views.size(); ++i) sinks[i](top, views[i]);
    });
  }
  writing.get();
}

class StreamedOutput {
 public:
  StreamedOutput(Workshop& shop, Job& job, const Target& target)
      : shop_(shop),
        job_(job),
        target_(target),
        recipe_(shop.recipes[target.pair]),
        reader_(job.source.bytes(), decoding_for(shop, job.source)),
        result_(reader_.contents()) {
    for (io::Frame& frame : result_.frames) {
      if (recipe_.to_srgb(frame) != Recipe::ToSrgb::last) recipe_.convert_colours(frame);
    }
    recipe_.describe(result_, target.format);
    labelled_ = result_;
    for (io::Frame& frame : labelled_.frames) recipe_.convert_colours(frame);
  }

  void make() {
    Outcome& outcome = job_.outcome;
    outcome.decoder = io::facts_of(result_.file_format).library;
    outcome.shrink = result_.frames.front().shrink;
    deliver(shop_, job_, target_, [this](const ByteSink& file) { return write(file); });
    outcome.outputs[target_.pair].encoder = io::facts_of(target_.format).library;
    outcome.add_warnings(reader_.contents().warnings);
  }

 private:
  std::vector<io::Loss> write(const ByteSink& file) {
    const io::Contents& header = job_.source.header();
    std::vector<io::Loss> losses = io::encode_rows(labelled_, recipe_.encoding(target_.format, header),
                                                   std::bind_front(&StreamedOutput::make_frame, this), file);
    reader_.finish();
    for (const io::Loss& loss : reader_.contents().losses) {
      if (std::ranges::count(header.losses, loss) == 0) losses.push_back(loss);
    }
    return losses;
  }

  void make_frame(std::size_t index, std::vector<RowSink> sinks) {
    const io::Frame& frame = job_.source.header().frames[index];
    const Recipe::ToSrgb to_srgb = recipe_.to_srgb(frame);
    std::vector<RowSource> sources = reader_.sources(index);
    for (RowSource& source : sources) {
      const bool converts = &source == sources.data() && to_srgb == Recipe::ToSrgb::first;
      source.read = [this, &frame, converts, read = std::move(source.read)](int top, const View& rows) {
        if (interrupted()) fail(ErrorKind::file, "interrupted");
        shop_.tally.timed(Phase::decoding, [&] { read(top, rows); });
        if (!converts) return;
        const Image converted = in_srgb(rows, frame);
        std::memmove(sharing_pixels(rows).data(), converted.data(), converted.byte_count());
      };
    }
    // The source's label does not tell: a stage may have made one that is dropped of one that is not.
    const bool drops_label = labelled_.frames[index].colour != result_.frames[index].colour;
    for (RowSink& sink : sinks) {
      const bool converts = &sink == sinks.data() && drops_label;
      sink = [this, index, converts, write = std::move(sink)](int top, const View& rows) {
        const Image image = converts ? in_srgb(rows, result_.frames[index]) : sharing_pixels(rows);
        shop_.tally.timed(Phase::encoding, [&] { write(top, image); });
      };
    }
    sinks.resize(sources.size(), [](int, const View&) {});  // Bands that the format drops.
    if (const std::optional<Pipeline> pipeline = recipe_.with_bands(frame))
      return run_in_strips(*pipeline, sources, sinks, {.max_memory = target_.strips->limit});
    copy_in_strips(frame, sources, sinks, target_.strips->limit);
  }

  Workshop& shop_;
  Job& job_;
  const Target& target_;
  const Recipe& recipe_;
  io::RowReader reader_;
  io::Contents result_;    // Before any last conversion to sRGB.
  io::Contents labelled_;  // After it.
};

}  // namespace

void stream_outputs(Workshop& shop, Job& job) {
  for (const Target& target : job.targets) {
    if (!target.strips) continue;
    const Budget::Loan loan = shop.pixels.borrow(target.strips->memory);
    const auto failure = failure_of([&] { StreamedOutput(shop, job, target).make(); });
    if (failure && interrupted()) {
      job.outcome.outputs[target.pair].status = Status::interrupted;
      if (job.outcome.status != Status::failed) job.outcome.status = Status::interrupted;
    } else if (failure) {
      job.outcome.fail_output(target.pair, *failure);
    }
  }
  std::erase_if(job.targets, [](const Target& target) { return target.strips.has_value(); });
}

}  // namespace texflow::command
