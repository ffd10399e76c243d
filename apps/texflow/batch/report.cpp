#include "apps/texflow/batch/report.hpp"

#include <fmt/format.h>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/json.hpp"
#include "runtime/core/report.hpp"
#include "runtime/io/files.hpp"

namespace texflow::command {
namespace {

std::string_view status_name(Status status) {
  return std::array{"ok", "up_to_date", "planned", "skipped", "failed", "interrupted"}.at(static_cast<int>(status));
}

Json text_or_null(std::string_view text) { return text.empty() ? Json() : Json(text); }

// JSON cannot hold a name that is not UTF-8, so its exact bytes go beside it.
void put_path(Json& object, const std::string& key, const std::string& path) {
  object[key] = path;
  if (!is_utf8(path)) object[key + "_hex"] = fmt::format("{:02x}", fmt::join(io::as_bytes(path), ""));
}

std::string manifest_line(const Input& input, const Outcome& outcome, std::string_view device) {
  Json line{{"version", 1}};
  put_path(line, "input", input.path);
  line["status"] = status_name(outcome.status);
  line["decoder"] = text_or_null(outcome.decoder);
  line["device"] = device;
  line["error"] = text_or_null(outcome.status == Status::failed ? outcome.reason : "");
  if (outcome.status == Status::skipped) line["reason"] = outcome.reason;
  if (outcome.shrink != 1) line["shrink"] = outcome.shrink;
  line["warnings"] = outcome.warnings;
  line["outputs"] = Json::array();
  for (const WrittenFile& file : outcome.outputs) {
    Json output;
    put_path(output, "path", file.path);
    output["status"] = status_name(file.status);
    if (file.size != Size{}) output.update({{"width", file.size.width}, {"height", file.size.height}});
    if (!file.encoder.empty()) output["encoder"] = file.encoder;
    if (!file.error.empty()) output["error"] = file.error;
    line["outputs"].push_back(std::move(output));
  }
  return json_text(line, -1);
}

// A slip such as `--manifest *.jpg` must not cost a photo or the list of inputs.
void refuse_manifest_over_input(const BatchOptions& options) {
  std::error_code ignored;
  if (!fs::is_regular_file(options.manifest, ignored)) return;
  const auto is_manifest = [&](const fs::path& list) { return fs::equivalent(list, options.manifest, ignored); };
  require(!io::detect_format(io::read_bytes(options.manifest, io::signature_bytes)) &&
              !io::has_image_extension(options.manifest) && !io::has_raw_extension(options.manifest) &&
              std::ranges::none_of(options.lists, is_manifest),
          "--manifest would replace {}, which is an image or a list of inputs", options.manifest.string());
}

std::string tally_text(const std::map<std::string, std::size_t>& tally) {
  std::string text;
  for (const auto& [name, count] : tally) text += fmt::format("{}{} ({})", text.empty() ? "" : ", ", name, count);
  return text;
}

double seconds_since(std::chrono::steady_clock::time_point start) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

}  // namespace

Report::Report(const BatchOptions& options, const Device& device, std::size_t total,
               std::chrono::steady_clock::time_point start)
    : options_(options), device_(device), total_(total), start_(start), start_up_seconds_(seconds_since(start)) {
  if (!options.manifest.empty() && options.manifest != "-") {
    refuse_manifest_over_input(options);
    std::error_code ignored;
    fs::create_directories(options.manifest.parent_path(), ignored);
    manifest_.open(options.manifest);
    if (!manifest_) {
      fail(ErrorKind::file, "cannot write the manifest {}: {}", options.manifest.string(),
           std::generic_category().message(errno));
    }
  }
  say(fmt::format("Device: {}", device_title(device)));
}

void Report::say(std::string_view text) const {
  if (options_.quiet) return;
  if (options_.manifest == "-") return print_message(text);
  print(fmt::format("{}\n", text));
}

void Report::tell(const Input& input, const Outcome& outcome) const {
  const auto name = printable(input.path);
  for (const auto& warning : outcome.warnings) print_message(fmt::format("warning: {}: {}", name, printable(warning)));
  if (outcome.status == Status::failed) print_message(fmt::format("failed: {}: {}", name, printable(outcome.reason)));
  if (!options_.dry_run) return;
  if (outcome.status == Status::skipped) say(fmt::format("{}: skipped, {}", name, outcome.reason));
  for (const WrittenFile& file : outcome.outputs) {
    if (file.status == Status::failed) continue;
    say(fmt::format("{} -> {} ({})", name, printable(file.path),
                    file.status == Status::up_to_date ? "up to date" : to_string(file.size)));
  }
}

void Report::add(const Input& input, const Outcome& outcome) {
  const auto line = options_.manifest.empty() ? "" : manifest_line(input, outcome, device_.info().id);
  const std::lock_guard lock(mutex_);
  tell(input, outcome);
  if (options_.manifest == "-") print(line);
  if (manifest_.is_open()) manifest_ << line << std::flush;
  ++finished_;
  ++counts_[outcome.status];
  if (outcome.status == Status::skipped) ++skips_[outcome.reason];
  if (!outcome.decoder.empty()) ++decoders_[std::string(outcome.decoder)];
  for (const WrittenFile& file : outcome.outputs) {
    if (!file.encoder.empty()) ++encoders_[std::string(file.encoder)];
  }
  if (!options_.quiet && seconds_since(drawn_) > 0.1) draw_progress();
}

void Report::draw_progress() {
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

std::string Report::summary() {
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
  text += fmt::format("\nDecoded by: {}\nEncoded by: {}\n", tally_text(decoders_), tally_text(encoders_));
  const Counters counters = device_.counters();
  text += fmt::format("On the device: {}, {}\nTime: starting {}; then, summed over threads,",
                      counted(counters.compilations, "compilation"), counted(counters.allocations, "allocation"),
                      duration_text(start_up_seconds_));
  constexpr std::array phases{" reading", ", checking", ", decoding", ", filtering", ", encoding", ", writing"};
  for (std::size_t i = 0; i < phases.size(); ++i) {
    if (nanoseconds_.at(i) == 0) continue;
    text += fmt::format("{} {}", phases.at(i), duration_text(static_cast<double>(nanoseconds_.at(i)) * 1e-9));
  }
  return text;
}

ExitStatus Report::finish(bool others_have_inputs) {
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
