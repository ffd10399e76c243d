#include "apps/texflow/run/scheduling/admission.hpp"

#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/numbers.hpp"
#include "apps/texflow/run/scheduling/delivery.hpp"
#include "apps/texflow/run/scheduling/memory.hpp"

namespace texflow::command {
namespace {

void check_frames(const io::Contents& header, io::FileFormat format) {
  if (header.frames.size() == 1 || io::holds_frames(format, header)) return;
  const bool animated = header.sequence == io::Sequence::animation;
  fail(ErrorKind::unsupported,
       "{} cannot hold its {} {}; --format {} keeps them all, and --first-frame takes only the first",
       io::facts_of(format).name, header.frames.size(), animated ? "frames" : "pages", animated ? "webp" : "tiff");
}

std::string with_remedy(const RunOptions& options, const std::string& failure) {
  const std::string limit = fmt::format("beyond the limit of {}", options.max_pixels);
  if (!failure.ends_with(limit) && !failure.ends_with(limit + " pixels")) return failure;
  return failure + "; if that is as it should be, raise the limit with --max-pixels N";
}

// Returns its bytes.
std::uint64_t measure_result(const Workshop& shop, Job& job, const Target& target) {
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
  return bytes;
}

// Whether the target still needs the pixels.
bool prepare(Workshop& shop, Job& job, Target& target) {
  const Recipe& recipe = shop.recipes[target.pair];
  const io::Contents& header = job.source.header();
  check_frames(header, target.format);
  const std::uint64_t result_bytes = measure_result(shop, job, target);
  shop.destinations.authorise(target, job.input, job.source);
  if (recipe.only_removes_metadata(header, target.format)) {
    check_fits_memory(shop.options, job.source.stamp().bytes, "the file");
    const auto strip = [&] { return io::strip_jpeg(job.source.bytes(), recipe.strip()); };
    deliver(shop, job, target, shop.tally.timed(Phase::encoding, strip));
    return false;
  }
  choose_strips(shop, job, target, result_bytes);
  if (!target.strips) job.result_bytes = std::max(job.result_bytes, result_bytes);
  job.outcome.outputs[target.pair].streamed = target.strips.has_value();
  if (!shop.options.dry_run && !target.replaces_input) return true;

  const io::Contents outline = recipe.outline(header, target.format);
  std::vector<io::Loss> losses = io::check_encodable(outline, recipe.encoding(target.format, header));
  if (target.replaces_input) refuse_in_place(header, outline, target.format, losses);
  if (shop.options.dry_run) deliver(shop, job, target, io::Encoded{.losses = std::move(losses)});
  return !shop.options.dry_run;
}

// Reads no more of the file than it takes to see that it is skipped or up to date.
void plan(Workshop& shop, Job& job, const std::function<void()>& finish_held) {
  SourceFile& source = job.source;
  const auto load = [&] {
    if (!job.loan && !source.is_mapped(shop.options)) job.loan = shop.files.borrow(source.stamp().bytes, finish_held);
    shop.tally.timed(Phase::reading, [&] { source.load(shop.options); });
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
    if (failure) job.outcome.fail_output(target.pair, with_remedy(shop.options, *failure));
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
    shop.tally.add(input, {Status::failed, with_remedy(shop.options, *failure)});
  } else if (!job->source.reason_to_skip().empty()) {
    shop.tally.add(input, {Status::skipped, job->source.reason_to_skip()});
  } else if (job->targets.empty()) {
    shop.tally.add(input, job->outcome);
  } else {
    return job;
  }
  return nullptr;
}

}  // namespace texflow::command
