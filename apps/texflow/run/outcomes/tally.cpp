#include "apps/texflow/run/outcomes/tally.hpp"

#include <fmt/format.h>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/run/outcomes/manifest.hpp"

namespace texflow::command {
namespace {

std::string tally_text(const std::map<std::string, std::size_t>& tally) {
  std::string text;
  for (const auto& [name, count] : tally) text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", name, count);
  return text;
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Tally::Tally(const RunOptions& options, const std::vector<Device>& devices, std::size_t total,
             std::chrono::steady_clock::time_point start)
    : options_(options), devices_(devices), total_(total), start_(start), start_up_seconds_(seconds_since(start)) {
  if (!options.manifest.empty() && options.manifest != "-") {
    std::error_code ignored;
    fs::create_directories(options.manifest.parent_path(), ignored);
    manifest_.open(options.manifest);
    if (!manifest_) {
      fail(ErrorKind::file, "cannot write the manifest {}: {}", options.manifest.string(),
           std::generic_category().message(errno));
    }
  }
  for (const Device& device : devices) say(fmt::format("Device: {}", device_title(device)));
}

void Tally::say(std::string_view text) const {
  if (options_.quiet) return;
  if (options_.manifest == "-") return print_message(text);
  print(fmt::format("{}\n", text));
}

// A compiler's log is long, and the same for every file.
std::string Tally::reason_text(const std::string& reason) {
  const std::size_t first_line = reason.find('\n');
  const bool told = first_line != std::string::npos && !long_reasons_.insert(reason).second;
  return printable_message(told ? reason.substr(0, first_line) + " (as above)" : reason);
}

void Tally::tell(const Input& input, const Outcome& outcome) {
  const auto name = printable(input.path);
  for (const auto& warning : outcome.warnings) print_message(fmt::format("warning: {}: {}", name, printable(warning)));
  if (outcome.status == Status::failed) print_message(fmt::format("failed: {}: {}", name, reason_text(outcome.reason)));
  if (!options_.dry_run) return;
  if (outcome.status == Status::skipped) say(fmt::format("{}: skipped, {}", name, outcome.reason));
  for (const WrittenFile& file : outcome.outputs) {
    if (file.status == Status::failed) continue;
    say(fmt::format("{} -> {} ({}{})", name, printable(file.path),
                    file.status == Status::up_to_date ? "up to date" : to_string(file.size),
                    file.streamed ? ", in strips" : ""));
  }
}

void Tally::add(const Input& input, const Outcome& outcome) {
  const std::string_view device = outcome.device.empty() ? devices_.front().info().id : outcome.device;
  const auto line = options_.manifest.empty() ? "" : manifest_line(input, outcome, device);
  const std::lock_guard lock(mutex_);
  tell(input, outcome);
  if (options_.manifest == "-") print(line);
  if (manifest_.is_open()) manifest_ << line << std::flush;
  ++finished_;
  ++counts_[outcome.status];
  if (outcome.status == Status::skipped) ++skips_[outcome.reason];
  if (outcome.status == Status::ok) ++done_by_device_[std::string(device)];
  if (!outcome.decoder.empty()) ++decoders_[std::string(outcome.decoder)];
  for (const WrittenFile& file : outcome.outputs) {
    if (!file.encoder.empty()) ++encoders_[std::string(file.encoder)];
  }
  if (!options_.quiet && seconds_since(drawn_) > 0.1) draw_progress();
}

void Tally::draw_progress() {
  drawn_ = std::chrono::steady_clock::now();
  // What was up to date took no time, and says nothing about the rest.
  const auto worked = finished_ - counts_[Status::up_to_date] - counts_[Status::skipped];
  const double rate = static_cast<double>(worked) / seconds_since(start_);
  auto caption = fmt::format("{}/{}", finished_, total_);
  if (worked > 0) {
    caption +=
        fmt::format("  {:.1f} a second  {} left", rate, duration_text(static_cast<double>(total_ - finished_) / rate));
  }
  if (counts_[Status::failed] > 0) caption += fmt::format("  {} failed", counts_[Status::failed]);
  show_progress(static_cast<double>(finished_) / static_cast<double>(total_), caption);
}

std::string Tally::summary() {
  const double seconds = seconds_since(start_);
  const auto done = counts_[Status::ok];
  std::string text = options_.dry_run ? fmt::format("{} would be done", counted(counts_[Status::planned], "image"))
                                      : fmt::format("{} done in {} ({:.1f} a second)", counted(done, "image"),
                                                    duration_text(seconds), static_cast<double>(done) / seconds);
  for (const auto& [status, words] : {std::pair(Status::up_to_date, "up to date"),
                                      {Status::failed, "failed"},
                                      {Status::interrupted, "left by the interruption"},
                                      {Status::skipped, "skipped"}}) {
    if (counts_[status] > 0) text += fmt::format(", {} {}", counts_[status], words);
  }
  if (!skips_.empty()) text += "\nSkipped: " + tally_text(skips_);
  if (done == 0) return text;
  if (!decoders_.empty()) text += "\nDecoded by: " + tally_text(decoders_);
  if (!encoders_.empty()) text += "\nEncoded by: " + tally_text(encoders_);
  if (devices_.size() > 1) text += "\nFiltered by: " + tally_text(done_by_device_);
  Counters counters;
  for (const Device& device : devices_) {
    counters.launches += device.counters().launches;
    counters.compilations += device.counters().compilations;
    counters.copies += device.counters().copies;
    counters.allocations += device.counters().allocations;
  }
  text += fmt::format("\nOn the device: {} {}, {}, {}, {} {}\nTime: starting {}; then, summed over threads,",
                      counters.launches, counters.launches == 1 ? "launch" : "launches",
                      counted(counters.compilations, "compilation"), counted(counters.allocations, "allocation"),
                      counters.copies, counters.copies == 1 ? "copy" : "copies", duration_text(start_up_seconds_));
  constexpr std::array phases{" reading", ", checking", ", decoding", ", filtering", ", encoding", ", writing"};
  for (std::size_t i = 0; i < phases.size(); ++i) {
    if (nanoseconds_.at(i) == 0) continue;
    text += fmt::format("{} {}", phases.at(i), duration_text(static_cast<double>(nanoseconds_.at(i)) * 1e-9));
  }
  return text;
}

ExitStatus Tally::finish(bool others_have_inputs) {
  const std::lock_guard lock(mutex_);
  hide_progress();
  say(summary());
  if (manifest_.is_open()) {
    manifest_.close();
    if (!manifest_) fail(ErrorKind::file, "cannot write all of the manifest {}", options_.manifest.string());
  }
  if (counts_[Status::skipped] == total_ && !others_have_inputs) fail(ErrorKind::file, "found no image");
  return counts_[Status::failed] + counts_[Status::interrupted] > 0 ? something_failed : all_worked;
}

}  // namespace texflow::command
