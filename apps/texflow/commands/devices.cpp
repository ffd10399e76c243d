#include <fmt/format.h>
#include <sys/utsname.h>

#include <set>
#include <texflow/log.hpp>

#include "apps/texflow/check/check.hpp"
#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/json.hpp"
#include "apps/texflow/common/planning.hpp"

namespace texflow::command {
namespace {

struct DevicesOptions {
  bool json = false;
  bool check = false;
  DeviceOptions checked;
};

/// Text is printed as it comes, so that a driver that crashes leaves the report up to there.
struct DevicesReport {
  bool as_json;
  Json json{{"version", 1}, {"devices", Json::array()}, {"check", nullptr}};

  void say(const std::string& text) const {
    if (!as_json) print(printable_lines(text));
  }
};

/// Keeps the library's messages while it lives, each once. They name the compiler, for example.
class LibraryMessages {
 public:
  LibraryMessages() : usual_(set_log_handler([this](LogLevel, std::string_view text) { all.emplace(text); })) {}
  LibraryMessages(const LibraryMessages&) = delete;
  LibraryMessages& operator=(const LibraryMessages&) = delete;
  ~LibraryMessages() { set_log_handler(usual_); }

  std::set<std::string> all;

 private:
  LogHandler usual_;
};

std::string_view kind_name(DeviceKind kind) {
  return kind == DeviceKind::cpu ? "cpu" : kind == DeviceKind::discrete_gpu ? "discrete_gpu" : "integrated_gpu";
}

void list_devices(const std::string& best, DevicesReport& report) {
  for (const DeviceInfo& info : Device::list()) {
    report.json["devices"].push_back({{"id", info.id},
                                      {"name", info.name},
                                      {"kind", kind_name(info.kind)},
                                      {"driver", info.driver},
                                      {"memory_bytes", info.memory_bytes},
                                      {"storages", storage_names(info.storages)},
                                      {"default", info.id == best},
                                      {"problem", text_or_null(info.problem)}});
    report.say(fmt::format("{:<10}{}{}\n", info.id, info.name, info.id == best ? " (default)" : ""));
    report.say(
        fmt::format("{:<10}{}, {}, driver {}\n", "", kind_name(info.kind), bytes_text(info.memory_bytes), info.driver));
    report.say(info.problem.empty()
                   ? fmt::format("{:<10}storages: {}\n", "", fmt::join(storage_names(info.storages), ", "))
                   : fmt::format("{:<10}cannot be used: {}\n", "", info.problem));
  }
}

/// Without the machine's name.
std::string system_name() {
  utsname system{};
  uname(&system);
  return fmt::format("{} {} {}", &system.sysname[0], &system.release[0], &system.machine[0]);
}

ExitStatus check_devices(const std::vector<Device>& devices, DevicesReport& report) {
  const LibraryMessages messages;
  Device::list();  // It says which compiler each card gets.
  report.say(fmt::format("\ntexflow {} on {}\n", TEXFLOW_COMMAND_VERSION, system_name()));
  Json results = Json::array();
  std::size_t failed = 0;
  for (const Device& device : devices) {
    report.say(fmt::format("Checking {}\n", device_title(device)));
    check_device(device, [&](const CheckResult& result) {
      failed += result.fault.empty() ? 0 : 1;
      results.push_back({{"device", device.info().id},
                         {"pipeline", result.pipeline},
                         {"input", image_json(result.size, result.format)},
                         {"route", result.route},
                         {"fault", text_or_null(result.fault)}});
      report.say(fmt::format("{:<7}{:<10} {:<6}{}\n", result.fault.empty() ? "ok" : "WRONG",
                             result.pipeline.substr(0, result.pipeline.find(' ')), to_string(result.format),
                             result.route));
      if (!result.fault.empty()) report.say(fmt::format("{:<7}{}: {}\n", "", result.pipeline, result.fault));
    });
  }
  for (const std::string& message : messages.all) report.say(message + '\n');
  report.say(fmt::format("{} of {} are right.\n", results.size() - failed, counted(results.size(), "result")));
  report.json["check"] = {{"release", TEXFLOW_COMMAND_VERSION},
                          {"system", system_name()},
                          {"messages", messages.all},
                          {"failed", failed},
                          {"results", results}};
  return failed == 0 ? all_worked : something_failed;
}

ExitStatus report_devices(const DevicesOptions& options) {
  require(options.check || !options.checked.device, "--device chooses what --check runs on, and needs it");
  std::vector<Device> named;
  if (options.checked.device) named = options.checked.open_all();
  std::optional<Device> best;
  std::exception_ptr no_device;  // Its message says what to install.
  try {
    best = Device::best();
  } catch (const Error&) {
    if (named.empty()) no_device = std::current_exception();
  }
  DevicesReport report{options.json};
  list_devices(best ? best->info().id : "", report);
  if (named.empty() && best) named.push_back(*best);
  const ExitStatus status = options.check && !named.empty() ? check_devices(named, report) : all_worked;
  if (options.json) print(json_text(report.json));
  if (no_device) std::rethrow_exception(no_device);
  return status;
}

}  // namespace

Command devices_command() {
  const auto options = std::make_shared<DevicesOptions>();
  return {.name = "devices",
          .summary = "Lists the devices, best first, with their storages.",
          .groups = {{"Check",
                      {flag("check", "Also tests a device's results, and prints a report that you can send us.",
                            options->check),
                       text_option("device", "DEVICE", "The one to check, or all for every GPU. Default: the best.",
                                   options->checked.device)}},
                     {"Report", {flag("json", "Prints JSON.", options->json)}}},
          .examples = {{"What this machine has", "texflow devices"},
                       {"Whether its best device gives the right pixels", "texflow devices --check"}},
          .run = [options] { return report_devices(*options); }};
}

}  // namespace texflow::command
