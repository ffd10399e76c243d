#include "runtime/tuning/records.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cmath>
#include <mutex>
#include <nlohmann/json.hpp>

#include "runtime/core/errors.hpp"
#include "runtime/core/hash.hpp"
#include "runtime/system/files.hpp"

namespace texflow::tuning {
namespace {

using nlohmann::json;

constexpr int records_version = 1;
constexpr std::size_t max_records_bytes = std::size_t{64} << 20;
/// In microseconds. It keeps the planner's sums finite.
constexpr double longest_time = 1e12;

std::string dump(const json& value) { return value.dump(-1, ' ', true, json::error_handler_t::replace); }

/// A part of a card has fewer compute units than the whole. The release is left out, so that records outlast an
/// upgrade.
std::string identity_of(const backend::Abilities& device) {
  const std::string text = fmt::format("{} {}, {} compute units, driver {}", device.api_name(), device.info.name,
                                       device.compute_units, device.info.driver);
  return json::parse(dump(text)).get<std::string>();  // As it reads back, should a driver's text not be UTF-8.
}

Storage storage_named(const json& name) {
  for (const Storage storage : backend::all_storages) {
    if (name.get_ref<const std::string&>() == to_string(storage)) return storage;
  }
  fail(ErrorKind::file, "a trial has an unknown storage");
}

planner::Timings parse_timings(const json& trials) {
  planner::Timings timings;
  for (const json& trial : trials.get_ref<const json::array_t&>()) {
    const json& time = trial.at("microseconds");
    if (!time.is_null() && !(time.is_number() && time > 0 && time <= longest_time)) {
      fail(ErrorKind::file, "a trial has an impossible time");
    }
    timings[{trial.at("variant").get<std::string>(), storage_named(trial.at("read")),
             storage_named(trial.at("write"))}] = time.is_null() ? HUGE_VAL : time.get<double>();
  }
  return timings;
}

/// Held while a file is read, changed and replaced. Where the file system has no locks, a rival's additions may be
/// lost, but the file stays whole.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path) : file_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    while (file_ >= 0 && flock(file_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() {
    if (file_ >= 0) close(file_);
  }

 private:
  int file_;
};

}  // namespace

planner::Records parse_records(std::string_view text, const backend::Abilities& device) {
  try {
    const json file = json::parse(text);
    if (file.at("version") != records_version) fail(ErrorKind::file, "its version is not {}", records_version);
    if (file.at("device").get_ref<const std::string&>() != identity_of(device)) {
      fail(ErrorKind::file, "it is from another device, driver or part of a card");
    }
    planner::Records records;
    for (const auto& [signature, trials] : file.at("jobs").get_ref<const json::object_t&>()) {
      records[signature] = parse_timings(trials);
    }
    return records;
  } catch (const json::parse_error& error) {
    fail(ErrorKind::file, "it is not JSON at byte {}", error.byte);
  } catch (const json::exception& error) {
    fail(ErrorKind::file, "it is damaged: {:.200}", error.what());
  }
}

std::string records_text(const planner::Records& records, const backend::Abilities& device) {
  std::string text =
      fmt::format("{{\"version\": {}, \"device\": {}, \"jobs\": {{", records_version, dump(identity_of(device)));
  for (const char* before_job = ""; const auto& [signature, timings] : records) {
    text += fmt::format("{}\n{}: [", std::exchange(before_job, ","), dump(signature));
    for (const char* before_trial = ""; const auto& [trial, time] : timings) {
      text += fmt::format("{}\n  {{\"variant\": {}, \"read\": \"{}\", \"write\": \"{}\", \"microseconds\": {}}}",
                          std::exchange(before_trial, ","), dump(trial.variant), to_string(trial.read),
                          to_string(trial.write), std::isinf(time) ? "null" : fmt::format("{}", time));
    }
    text += ']';
  }
  return text + "}}\n";
}

std::filesystem::path records_path(const backend::Abilities& device) {
  const auto folder = cache_directory();
  if (folder.empty()) return {};
  return folder / "tuning" / (digest(fmt::format("{} {}", records_version, identity_of(device))) + ".json");
}

std::shared_ptr<const planner::Records> load_records(const backend::Abilities& device) {
  const auto path = records_path(device);
  auto records = std::make_shared<planner::Records>();
  std::error_code ignored;
  if (!std::filesystem::exists(path, ignored)) return records;

  std::string text;
  std::string problem;
  try {
    text = read_file(path, max_records_bytes);
  } catch (const Error& error) {
    problem = error.what();
  }

  // A program compiles many pipelines; each content of a file is parsed, or warned of, once.
  static std::mutex mutex;
  static std::map<std::filesystem::path, std::pair<std::string, std::shared_ptr<const planner::Records>>> last_read;
  std::unique_lock lock(mutex);
  auto& [content, parsed] = last_read[path];
  const std::string found = digest(text) + problem;
  if (content == found) return parsed;
  try {
    if (problem.empty()) *records = parse_records(text, device);
  } catch (const Error& error) {
    problem = error.what();
  }
  content = found;
  parsed = records;
  lock.unlock();
  if (!problem.empty()) warn("the tuning records in {} are ignored, because {}", path.string(), problem);
  return records;
}

void save_records(const planner::Records& additions, const backend::Abilities& device) {
  if (additions.empty()) return;
  const auto path = records_path(device);
  try {
    if (path.empty()) fail(ErrorKind::file, "there is no cache directory");
    std::error_code ignored;  // `replace_file` reports it.
    std::filesystem::create_directories(path.parent_path(), ignored);
    const FileLock lock(path.parent_path() / "lock");
    planner::Records records = *load_records(device);
    merge(additions, records);
    replace_file(path, records_text(records, device));
  } catch (const Error& error) {
    warn("tuning records are not being kept ({}); set TEXFLOW_CACHE_DIR to a writable folder", error.what());
  }
}

void merge(const planner::Records& newer, planner::Records& records) {
  for (const auto& [signature, timings] : newer) {
    for (const auto& [trial, time] : timings) records[signature][trial] = time;
  }
}

}  // namespace texflow::tuning
