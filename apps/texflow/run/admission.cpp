#include "apps/texflow/run/admission.hpp"

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/numbers.hpp"
#include "apps/texflow/run/delivery.hpp"

namespace texflow::command {
namespace {

void check_frames(const io::Contents& header, io::FileFormat format) {
  if (header.frames.size() == 1 || io::holds_frames(format, header)) return;
  const bool animated = header.sequence == io::Sequence::animation;
  fail(ErrorKind::unsupported,
       "{} cannot hold its {} {}; --format {} keeps them all, and --first-frame takes only the first",
       io::facts_of(format).name, header.frames.size(), animated ? "frames" : "pages", animated ? "webp" : "tiff");
}

void measure_result(const Workshop& shop, Job& job, const Target& target) {
  std::uint64_t pixels = 0;
  std::uint64_t bytes = 0;
  for (const io::Frame& frame : job.source.header().frames) {
    const auto [size, format] = shop.recipes[target.pair].result_of(frame);
    if (pixels == 0) job.outcome.outputs[target.pair].size = size;
    io::check_pixel_count(size, shop.options.max_pixels);
    pixels += area_of(size);
    bytes += packed_bytes(size, format) + frame.band_count * packed_bytes(size, band_format(frame, format));
  }
  if (pixels > shop.options.max_pixels) {
    fail(ErrorKind::limit, "its frames would have {} pixels in all, beyond the limit of {}", pixels,
         shop.options.max_pixels);
  }
  job.result_bytes = std::max(job.result_bytes, bytes);
}

// Whether the target still needs the pixels.
bool prepare(Workshop& shop, Job& job, Target& target) {
  const Recipe& recipe = shop.recipes[target.pair];
  const io::Contents& header = job.source.header();
  check_frames(header, target.format);
  measure_result(shop, job, target);
  shop.destinations.authorise(target, job.input, job.source);
  if (recipe.only_strips(header, target.format)) {
    const auto strip = [&] { return io::strip_jpeg(job.source.bytes(), recipe.strip()); };
    deliver(shop, job, target, shop.report.timed(Phase::encoding, strip));
    return false;
  }
  if (!shop.options.dry_run && !target.replaces_input) return true;

  io::Contents outline = header;
  recipe.describe(outline, target.format);
  for (io::Frame& frame : outline.frames) recipe.convert_colours(frame);
  std::vector<io::Loss> losses = io::check_encodable(outline, recipe.encoding(target.format, header));
  if (target.replaces_input) refuse_in_place(header, outline, target.format, losses);
  if (shop.options.dry_run) deliver(shop, job, target, {.losses = std::move(losses)});
  return !shop.options.dry_run;
}

// Reads no more of the file than it takes to see that it is skipped or up to date.
void plan(Workshop& shop, Job& job, const std::function<void()>& finish_held) {
  SourceFile& source = job.source;
  const auto load = [&] {
    if (!job.loan) job.loan = shop.files.borrow(source.stamp().bytes, finish_held);
    shop.report.timed(Phase::reading, [&] { source.load(shop.options); });
    return source.reason_to_skip().empty();
  };
  if (!source.reason_to_skip().empty() || (needs_header(shop.options, source) && !load())) return;

  std::vector<Target> missing;
  const Status goal = shop.options.dry_run ? Status::planned : Status::ok;
  for (std::size_t pair = 0; pair < shop.recipes.size(); ++pair) {
    Target target = shop.destinations.locate(pair, job.input, source, shop.recipes[pair].fingerprint());
    job.outcome.outputs.push_back({target.path, target.up_to_date ? Status::up_to_date : goal});
    if (!target.up_to_date) missing.push_back(std::move(target));
  }
  job.outcome.status = missing.empty() ? Status::up_to_date : goal;
  if (missing.empty() || !load()) return;

  for (const io::Frame& frame : source.header().frames) io::check_pixel_count(frame.size, shop.options.max_pixels);
  job.outcome.warnings = source.header().warnings;
  for (Target& target : missing) {
    const auto failure = failure_of([&] {
      if (prepare(shop, job, target)) job.targets.push_back(target);
    });
    if (failure) job.outcome.fail_output(target.pair, *failure);
  }
}

}  // namespace

std::unique_ptr<Job> admit(Workshop& shop, const Input& input, const std::function<void()>& finish_held) {
  std::unique_ptr<Job> job;
  const auto failure = failure_of([&] {
    job = std::make_unique<Job>(Job{input, {}, SourceFile(input.path)});
    job->outcome.device = shop.device.info().id;
    plan(shop, *job, finish_held);
  });
  if (failure) {
    shop.report.add(input, {Status::failed, *failure});
  } else if (!job->source.reason_to_skip().empty()) {
    shop.report.add(input, {Status::skipped, job->source.reason_to_skip()});
  } else if (job->targets.empty()) {
    shop.report.add(input, job->outcome);
  } else {
    return job;
  }
  return nullptr;
}

}  // namespace texflow::command
