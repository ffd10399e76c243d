#include "apps/texflow/run/scheduling/worker.hpp"

#include <algorithm>

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/scheduling/delivery.hpp"
#include "apps/texflow/run/scheduling/memory.hpp"

namespace texflow::command {
namespace {

std::uint64_t bytes_needed(const Job& job, Size first) {
  return whole_bytes(job.source.header(), first, job.result_bytes);
}

void fail_all(Job& job, const std::string& reason) {
  for (const Target& target : job.targets) job.outcome.fail_output(target.pair, reason);
}

}  // namespace

void Worker::take(std::unique_ptr<Job> job, std::size_t company) {
  // Beyond this, the device's time for an image dwarfs that for starting on it.
  constexpr std::uint64_t most_held_bytes = 32 << 20;
  const std::uint64_t room = std::min(most_held_bytes, shop_.pixels.total() / shop_.threads);
  const std::uint64_t bytes = bytes_needed(*job, size_to_decode(shop_, job->source.header()));
  if (held_bytes_ + bytes > room) finish_held();
  held_.push_back(std::move(job));
  held_bytes_ += bytes;
  if (held_.size() >= company || held_bytes_ + bytes > room) finish_held();
}

void Worker::finish_held() {
  if (held_.empty()) return;
  const Jobs jobs = std::exchange(held_, {});
  const std::uint64_t bytes = std::exchange(held_bytes_, 0);
  const Budget::Loan loan = shop_.pixels.borrow(bytes);
  std::vector<Picture> pictures;
  for (const auto& job : jobs) {
    const auto failure = failure_of([&] {
      pictures.push_back({*job, shop_.tally.timed(Phase::decoding, [&] { return decode(*job); })});
    });
    if (failure) fail_all(*job, *failure);
  }
  make_outputs(pictures);
  tidy_after(bytes);
  for (const auto& job : jobs) shop_.tally.add(job->input, job->outcome);
}

io::Contents Worker::decode(Job& job) {
  const io::Contents& header = job.source.header();
  const Size size = size_to_decode(shop_, header);
  check_fits_memory(shop_.options, source_bytes(header, size) + job.result_bytes, "its pixels");
  io::DecodeOptions decoding = decoding_for(shop_, job.source);
  if (std::ranges::any_of(shop_.recipes, &Recipe::has_stages)) {
    decoding.allocate = [this](Size frame, Format format) { return filterer_.source_image(frame, format); };
  }
  io::Contents contents = job.decoded ? std::move(*job.decoded) : io::decode(job.source.bytes(), decoding);
  job.drop_bytes();
  job.outcome.decoder = io::facts_of(header.file_format).library;
  job.outcome.shrink = contents.frames.front().shrink;
  job.outcome.add_warnings(contents.warnings);
  if (contents.sequence == io::Sequence::animation) {
    for (io::Frame& frame : contents.frames) frame.colour = contents.frames.front().colour;
  }
  return contents;
}

void Worker::finish(Job& job, const View& stored, io::GpuJpegEncoder* encoder) {
  const io::Frame& frame = job.source.header().frames.front();
  job.outcome.decoder = "nvjpeg";
  const auto failure = failure_of([&] {
    const bool visits_host = std::ranges::any_of(
        shop_.recipes, [&](const Recipe& recipe) { return recipe.to_srgb(frame) == Recipe::ToSrgb::first; });
    const std::uint64_t bytes = bytes_needed(job, visits_host ? frame.size : Size{});
    const Budget::Loan loan = shop_.pixels.borrow(bytes);
    Picture picture{job, job.source.header(), {}, encoder};
    shop_.tally.timed(Phase::decoding, [&] {
      picture.on_device = filterer_.upright(stored, frame.orientation);
      if (visits_host)
        picture.contents.frames.front().image = filterer_.download(*std::exchange(picture.on_device, {}));
    });
    make_outputs({picture});
    tidy_after(bytes);
  });
  if (failure) fail_all(job, *failure);
  shop_.tally.add(job.input, job.outcome);
}

// Pair by pair, so that each picture has one result at a time.
void Worker::make_outputs(const std::vector<Picture>& pictures) {
  for (std::size_t pair = 0; pair < shop_.recipes.size(); ++pair) {
    std::deque<Draft> drafts;
    shop_.tally.timed(Phase::filtering, [&] {
      for (const Picture& picture : pictures) {
        const auto target = std::ranges::find(picture.job.targets, pair, &Target::pair);
        if (target == picture.job.targets.end()) continue;
        drafts.push_back({picture, *target});
        drafts.back().failure = failure_of([&] { start(drafts.back()); });
      }
      filterer_.run();
    });
    bool failed = false;
    for (Draft& draft : drafts) {
      Job& job = draft.picture.job;
      if (!draft.failure) draft.failure = failure_of([&] { deliver(shop_, job, draft.target, encode(draft)); });
      if (draft.failure) job.outcome.fail_output(pair, *draft.failure);
      failed = failed || draft.failure;
    }
    filterer_.forget_results();
    if (failed) filterer_.release_memory();
  }
}

void Worker::start(Draft& draft) {
  const Recipe& recipe = shop_.recipes[draft.target.pair];
  draft.contents = draft.picture.contents;
  for (io::Frame& frame : draft.contents.frames) {
    if (recipe.to_srgb(frame) != Recipe::ToSrgb::last) recipe.convert_colours(frame);
  }
  const std::vector<Passage> passages = recipe.describe(draft.contents, draft.target.format);
  const auto& on_device = draft.picture.on_device;
  for (std::size_t i = 0; i < passages.size(); ++i) {
    io::Frame& frame = draft.contents.frames[i];
    const auto filter = [&](const std::shared_ptr<const Stages>& stages, Image& image) {
      draft.sources.push_back(image);
      image = filterer_.add(stages, on_device ? *on_device : std::as_const(image).view(), frame.size, draft.failure);
    };
    if (on_device && gpu_encodes(draft)) {
      draft.on_device =
          passages[i].image ? filterer_.run_on_device(passages[i].image, *on_device, frame.size) : on_device;
    } else if (passages[i].image) {
      filter(passages[i].image, frame.image);
      for (Image& band : frame.bands) filter(passages[i].bands, band);
    } else if (on_device) {
      frame.image = filterer_.download(*on_device);
    }
  }
}

bool Worker::gpu_encodes(const Draft& draft) const {
  const io::Frame& frame = draft.contents.frames.front();
  if (draft.picture.encoder == nullptr || draft.target.format != io::FileFormat::jpeg) return false;
  // A core encodes a smaller image in about the time that it spends on driving nvJPEG.
  constexpr std::uint64_t fewest_encoded_pixels = 250'000;
  return (shop_.options.encoder == JpegCodec::nvjpeg || area_of(frame.size) >= fewest_encoded_pixels) &&
         io::GpuJpegEncoder::supports(frame) &&
         shop_.recipes[draft.target.pair].to_srgb(frame) == Recipe::ToSrgb::never;
}

io::Encoded Worker::encode(Draft& draft) {
  const Recipe& recipe = shop_.recipes[draft.target.pair];
  Outcome& outcome = draft.picture.job.outcome;
  const io::EncodeOptions encoding = recipe.encoding(draft.target.format, draft.picture.contents);
  draft.sources.clear();
  if (draft.on_device) {
    try {
      outcome.outputs[draft.target.pair].encoder = "nvjpeg";
      return shop_.tally.timed(Phase::encoding, [&] {
        return draft.picture.encoder->encode(*draft.on_device, draft.contents, encoding, filterer_.stream());
      });
    } catch (const Error& error) {
      draft.contents.frames.front().image = filterer_.download(*draft.on_device);
      outcome.warnings.push_back(fmt::format("encoded on the CPU, since nvJPEG failed: {}", error.what()));
    }
  }
  shop_.tally.timed(Phase::filtering, [&] {
    for (io::Frame& frame : draft.contents.frames) recipe.convert_colours(frame);
  });
  outcome.outputs[draft.target.pair].encoder = io::facts_of(draft.target.format).library;
  return shop_.tally.timed(Phase::encoding, [&] { return io::encode(draft.contents, encoding); });
}

// Runners keep their scratch, which would add up to more than the budget if every thread kept a large image's.
void Worker::tidy_after(std::uint64_t bytes) {
  filterer_.forget_sources();
  if (bytes > shop_.pixels.total() / shop_.threads) filterer_.release_memory();
}

}  // namespace texflow::command
