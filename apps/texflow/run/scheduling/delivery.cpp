#include "apps/texflow/run/scheduling/delivery.hpp"

#include <algorithm>

#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// Each once, though every page of a file may have the same.
std::vector<std::string> loss_texts(const std::vector<io::Loss>& losses) {
  std::vector<std::string> texts;
  for (const io::Loss& loss : losses) {
    if (std::ranges::find(texts, loss.what) == texts.end()) texts.push_back(loss.what);
  }
  return texts;
}

void refuse_any(const std::vector<io::Loss>& losses) {
  if (losses.empty()) return;
  const bool strippable = std::ranges::all_of(losses, [](const io::Loss& loss) {
    return loss.kind == io::Loss::Kind::metadata || loss.kind == io::Loss::Kind::attachment;
  });
  fail(ErrorKind::file, "--in-place would lose {}; write it elsewhere with -o{}",
       fmt::format("{}", fmt::join(loss_texts(losses), ", and ")),
       strippable ? ", or drop all metadata with --strip all" : "");
}

void name_losses(Job& job, const Target& target, const std::vector<io::Loss>& losses) {
  WrittenFile& written = job.outcome.outputs[target.pair];
  written.losses = loss_texts(losses);
  for (const std::string& loss : written.losses) {
    job.outcome.warnings.push_back(fmt::format("{} loses {}", written.path, loss));
  }
}

}  // namespace

void refuse_in_place(const io::Contents& source, const io::Contents& result, io::FileFormat format,
                     std::vector<io::Loss> losses) {
  if (format != source.file_format) {
    losses.push_back({.what = fmt::format("its format, {}", io::facts_of(source.file_format).name)});
  }
  for (std::size_t i = 0; i < source.frames.size(); ++i) {
    const Depth before = depth_of(source.frames[i].format);
    if (sample_bytes(depth_of(result.frames[i].format)) < sample_bytes(before)) {
      losses.push_back({io::Loss::Kind::depth, fmt::format("its depth, {}", to_string(before))});
    }
  }
  refuse_any(losses);
}

void deliver(Workshop& shop, Job& job, const Target& target, const io::Encoded& file) {
  if (target.replaces_input) refuse_any(file.losses);
  if (shop.options.dry_run) return name_losses(job, target, file.losses);
  shop.tally.timed(Phase::writing, [&] {
    deliver(shop, job, target, [&](const ByteSink& sink) {
      sink(0, file.bytes);
      return file.losses;
    });
  });
}

void deliver(Workshop& shop, Job& job, const Target& target,
             const std::function<std::vector<io::Loss>(const ByteSink&)>& write) {
  std::vector<io::Loss> losses;
  const auto content = [&](const ByteSink& sink) {
    losses = write(sink);
    if (target.replaces_input) refuse_any(losses);
  };
  shop.destinations.write(target, job.input, job.source, shop.recipes[target.pair].fingerprint(), content);
  name_losses(job, target, losses);
}

}  // namespace texflow::command
