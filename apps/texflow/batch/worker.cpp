#include "apps/texflow/batch/worker.hpp"

#include <algorithm>
#include <texflow/geometry.hpp>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

void fail_output(Outcome& outcome, std::size_t pair, const std::string& reason) {
  WrittenFile& file = outcome.outputs[pair];
  file = {.path = file.path, .status = Status::failed, .error = reason};
  if (outcome.reason.find(reason) == std::string::npos) outcome.reason += (outcome.reason.empty() ? "" : "; ") + reason;
  outcome.status = Status::failed;
}

void refuse_loss_in_place(const Target& target, const io::Header& header, Format result, OutputSettings::Strip strip) {
  const auto refuse = [](std::string_view loss) {
    fail(ErrorKind::file, "--in-place would lose {}; write it elsewhere with -o", loss);
  };
  if (header.frames > 1) refuse(fmt::format("all but the first of its {} frames or pages", header.frames));
  if (target.format != header.file_format) refuse(fmt::format("its format, {}", io::name_of(header.file_format)));
  if (header.cmyk) refuse("its CMYK colours");
  if (header.reduced) refuse("the channels, depth or colours that texflow does not read");
  if (!header.uncarried.empty() && strip != OutputSettings::Strip::all) refuse(header.uncarried);
  const Depth depth = depth_of(header.format);
  if (sample_bytes(depth_of(io::stored_format(target.format, result))) < sample_bytes(depth)) {
    refuse(fmt::format("its depth, {}", to_string(depth)));
  }
}

// For an EXIF orientation from 2 to 8.
Filter turning_upright(int orientation) {
  using Direction = Flip::Direction;
  const auto flip = [](Direction direction) -> Filter { return Flip({.direction = direction}); };
  constexpr std::array mirrors{Direction::horizontal, Direction::both, Direction::vertical};
  if (orientation < 5) return flip(mirrors.at(orientation - 2));
  return orientation == 5 ? flip(Direction::diagonal) : flip(Direction::diagonal) | flip(mirrors.at(orientation - 6));
}

}  // namespace

std::unique_ptr<Job> Worker::admit(const Input& input) {
  std::unique_ptr<Job> job;
  const auto failure = failure_of([&] {
    job = std::make_unique<Job>(Job{input, {}, SourceFile(input.path)});
    plan(*job);
  });
  if (failure) {
    shop_.report.add(input, {Status::failed, *failure});
  } else if (!job->source.reason_to_skip().empty()) {
    shop_.report.add(input, {Status::skipped, job->source.reason_to_skip()});
  } else if (job->targets.empty() || shop_.options.dry_run) {
    shop_.report.add(input, job->outcome);
  } else {
    return job;
  }
  return nullptr;
}

// Reads no more of the file than it takes to see that it is skipped or up to date.
void Worker::plan(Job& job) {
  SourceFile& source = job.source;
  const auto load = [&] {
    if (!job.loan) job.loan = shop_.files.borrow(source.stamp().bytes);
    shop_.report.timed(Phase::reading, [&] { source.load(shop_.options); });
    return source.reason_to_skip().empty();
  };
  if (!source.reason_to_skip().empty() || (needs_header(shop_.options, source) && !load())) return;

  std::vector<Target> missing;
  const Status goal = shop_.options.dry_run ? Status::planned : Status::ok;
  for (std::size_t pair = 0; pair < shop_.recipes.size(); ++pair) {
    Target target = shop_.destinations.locate(pair, job.input, source, shop_.recipes[pair].fingerprint());
    job.outcome.outputs.push_back({target.path, target.up_to_date ? Status::up_to_date : goal});
    if (!target.up_to_date) missing.push_back(std::move(target));
  }
  job.outcome.status = missing.empty() ? Status::up_to_date : goal;
  if (missing.empty() || !load()) return;

  const io::Header& header = source.header();
  io::check_pixel_count(header.size, shop_.options.max_pixels);
  job.outcome.warnings = header.warnings;
  for (Target& target : missing) {
    const auto failure = failure_of([&] {
      const Pipeline& pipeline = shop_.recipes[target.pair].pipeline(header.format);
      const Size size = pipeline.output_size(header.size);
      io::check_pixel_count(size, shop_.options.max_pixels);
      shop_.destinations.authorise(target, job.input, source);
      if (target.replaces_input)
        refuse_loss_in_place(target, header, pipeline.output_formats().front(),
                             shop_.options.outputs[target.pair].stripped());
      job.outcome.outputs[target.pair].size = size;
      job.targets.push_back(target);
    });
    if (failure) fail_output(job.outcome, target.pair, *failure);
  }
}

// Every pair has a say, even one that is up to date, so that resuming changes no pixel.
Size Worker::size_to_decode(const io::Header& header) const {
  if (header.file_format != io::FileFormat::jpeg) return header.size;
  for (const int factor : {8, 4, 2}) {
    const Size reduced{divide_up(header.size.width, factor), divide_up(header.size.height, factor)};
    const auto allows = [&](const Recipe& recipe) {
      return recipe.allows_shrinking(header.size, reduced, header.format);
    };
    if (std::ranges::all_of(shop_.recipes, allows)) return reduced;
  }
  return header.size;
}

// Of the source and the largest result.
std::uint64_t Worker::image_bytes(const Job& job, Size source) const {
  const io::Header& header = job.source.header();
  std::uint64_t largest = 0;
  for (const Target& target : job.targets) {
    const Format format = shop_.recipes[target.pair].pipeline(header.format).output_formats().front();
    largest = std::max(largest, pixel_count(job.outcome.outputs[target.pair].size) * pixel_bytes(format));
  }
  return pixel_count(source) * pixel_bytes(header.format) + largest;
}

// Twice the source, for turning it or for a decoder's own buffers, and twice a result, for its file. As much again for
// the device's copies and intermediates, and more with alpha, since those are then floats.
std::uint64_t Worker::bytes_needed(const Job& job, Size source) const {
  return (job.source.header().has_alpha() ? 8 : 4) * image_bytes(job, source);
}

void Worker::finish(Job& job) {
  const io::Header& header = job.source.header();
  Size size = header.size;
  // A size that the stages refuse is only a reason not to shrink.
  if (shop_.options.shrink_on_load) failure_of([&] { size = size_to_decode(header); });
  make_outputs(job, bytes_needed(job, size), nullptr, [&] {
    check_fits_memory(shop_.options, image_bytes(job, size), "its pixels");
    io::Decoded decoded = io::decode(job.source.bytes(), {.max_pixels = shop_.options.max_pixels,
                                                          .at_least = size == header.size ? Size{} : size,
                                                          .labels = shop_.options.mask});
    job.source.drop_bytes();
    job.loan.reset();
    job.outcome.decoder = io::library_of(header.file_format);
    job.outcome.shrink = decoded.shrink;
    job.outcome.warnings = std::move(decoded.warnings);
    return Picture{decoded.image, decoded.image, std::move(decoded.header.metadata), std::move(decoded.palette)};
  });
}

void Worker::finish(Job& job, const View& stored, io::GpuJpegEncoder* encoder) {
  const io::Header& header = job.source.header();
  job.outcome.decoder = "nvjpeg";
  const auto converts_first = [&](const Recipe& recipe) {
    return recipe.to_srgb(header.metadata) == Recipe::ToSrgb::first;
  };
  const bool visits_host = std::ranges::any_of(shop_.recipes, converts_first);
  make_outputs(job, bytes_needed(job, visits_host ? header.size : Size{}), encoder, [&] {
    const View upright = header.orientation == 1 ? stored : turned(stored, header.orientation);
    if (!visits_host) return Picture{upright, {}, header.metadata};
    Image copy(upright.size(), upright.format());
    shop_.device.copy(upright, copy);
    return Picture{copy, copy, header.metadata};
  });
}

View Worker::turned(const View& stored, int orientation) {
  const Format format = stored.format();
  auto turn = turns_.find({orientation, format});
  if (turn == turns_.end()) {
    turn = turns_.emplace(std::pair(orientation, format), compile(turning_upright(orientation), format, shop_.device))
               .first;
  }
  const View upright = upright_.view(shop_.device, io::oriented(stored.size(), orientation), format);
  Runner& runner = runner_for(turn->second);
  runner.run(stored, upright);
  runner.wait();
  return upright;
}

template <class Load>
void Worker::make_outputs(Job& job, std::uint64_t bytes, io::GpuJpegEncoder* encoder, Load load) {
  const Budget::Loan loan = shop_.pixels.borrow(bytes);
  std::optional<Picture> picture;
  const auto unreadable = failure_of([&] { picture = shop_.report.timed(Phase::decoding, load); });
  for (const Target& target : job.targets) {
    const auto make = [&] {
      const io::Encoded file = make_file(target, *picture, job, encoder);
      job.outcome.warnings.insert(job.outcome.warnings.end(), file.warnings.begin(), file.warnings.end());
      shop_.report.timed(Phase::writing, [&] {
        shop_.destinations.write(target, job.input, job.source, shop_.recipes[target.pair].fingerprint(), file.bytes);
      });
    };
    if (const auto failure = unreadable ? unreadable : failure_of(make)) {
      fail_output(job.outcome, target.pair, *failure);
      if (!unreadable) release_memory();
    }
  }
  // Runners keep their scratch, which would add up to more than the budget if every thread kept a large image's.
  if (bytes > shop_.pixels.total() / shop_.options.jobs) release_memory();
  shop_.report.add(job.input, job.outcome);
}

io::Encoded Worker::make_file(const Target& target, Picture picture, Job& job, io::GpuJpegEncoder* encoder) {
  const Recipe& recipe = shop_.recipes[target.pair];
  WrittenFile& file = job.outcome.outputs[target.pair];
  const Format input = picture.view.format();
  const Pipeline& pipeline = recipe.pipeline(input);
  const Format format = pipeline.output_formats().front();
  const auto to_srgb = recipe.to_srgb(picture.metadata);
  io::EncodeOptions encoding = recipe.encoding(target.format, job.source.header());
  encoding.palette = std::move(picture.palette);

  if (encoder != nullptr && to_srgb == Recipe::ToSrgb::never && gpu_encodes(target, file.size, format)) {
    Runner& runner = runner_for(pipeline);
    const View result = device_result_.view(shop_.device, file.size, format);
    shop_.report.timed(Phase::filtering, [&] { runner.run(picture.view, result); });
    recipe.trim(picture.metadata, input, format);
    try {
      auto encoded = shop_.report.timed(
          Phase::encoding, [&] { return encoder->encode(result, encoding, picture.metadata, runner.stream()); });
      file.encoder = "nvjpeg";
      return encoded;
    } catch (const Error& error) {
      runner.wait();
      job.outcome.warnings.push_back(fmt::format("encoded on the CPU, since nvJPEG failed: {}", error.what()));
    }
  }

  const Image result = shop_.report.timed(Phase::filtering, [&] {
    const bool untouched = recipe.keeps_pixels() && !picture.host.empty();
    if (to_srgb == Recipe::ToSrgb::first || (untouched && to_srgb == Recipe::ToSrgb::last)) {
      if (job.targets.size() > 1) picture.host = picture.host.clone();
      io::convert_to_srgb(picture.host, picture.metadata);
      picture.view = picture.host;
    }
    if (untouched) return picture.host;
    Image filtered = pinned_image(pinned_result_, file.size, format);
    runner_for(pipeline).run(picture.host.empty() ? picture.view : staged(picture.host).view(), filtered);
    if (to_srgb == Recipe::ToSrgb::last) io::convert_to_srgb(filtered, picture.metadata);
    return filtered;
  });
  recipe.trim(picture.metadata, input, format);
  file.encoder = io::library_of(target.format);
  return shop_.report.timed(Phase::encoding, [&] { return io::encode(result, encoding, picture.metadata); });
}

bool Worker::gpu_encodes(const Target& target, Size size, Format format) const {
  if (target.format != io::FileFormat::jpeg || (format != Format::u8x1 && format != Format::u8x3)) return false;
  // A core encodes a smaller image in about the time that it spends on driving nvJPEG.
  constexpr std::uint64_t fewest_encoded_pixels = 250'000;
  return shop_.options.encoder == JpegCodec::nvjpeg || pixel_count(size) >= fewest_encoded_pixels;
}

Runner& Worker::runner_for(const Pipeline& pipeline) {
  if (!stream_) stream_ = independent_stream(shop_.device);
  const auto found = runners_.find(&pipeline);
  return found != runners_.end() ? found->second : runners_.emplace(&pipeline, pipeline.runner(*stream_)).first->second;
}

// Valid until the next call. Growing by half each time, it is allocated a few times however many sizes there are.
Image Worker::pinned_image(Image& memory, Size size, Format format) {
  constexpr std::uint64_t most_pinned = 256 << 20;
  const std::uint64_t bytes = pixel_count(size) * pixel_bytes(format);
  if (shop_.device.info().kind == DeviceKind::cpu || bytes > most_pinned) return {size, format};
  if (memory.byte_count() < bytes) {
    constexpr std::uint64_t least_pinned = 1 << 20;
    memory = {};
    memory = shop_.device.allocate_pinned(slab_size(std::max(bytes + bytes / 2, least_pinned)), Format::u8x1);
  }
  return {size, format, std::shared_ptr<std::byte>(std::make_shared<Image>(memory), memory.data())};
}

// The driver would make this copy itself, for one thread at a time. Pinning a large image would cost more than it
// saves.
Image Worker::staged(const Image& source) {
  constexpr std::uint64_t most_staged = 8 << 20;
  if (shop_.device.info().kind == DeviceKind::cpu || source.byte_count() > most_staged) return source;
  Image copy = pinned_image(pinned_source_, source.size(), source.format());
  std::copy_n(source.data(), source.byte_count(), copy.data());
  return copy;
}

void Worker::release_memory() {
  runners_.clear();
  device_result_ = {};
  pinned_source_ = {};
  pinned_result_ = {};
}

}  // namespace texflow::command
