#include <fmt/format.h>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/json.hpp"
#include "apps/texflow/common/planning.hpp"

namespace texflow::command {
namespace {

std::string_view kind_name(DeviceKind kind) {
  return kind == DeviceKind::cpu ? "cpu" : kind == DeviceKind::discrete_gpu ? "discrete_gpu" : "integrated_gpu";
}

ExitStatus list_devices(bool json) {
  std::string best;
  std::exception_ptr no_device;  // Its message says what to install.
  try {
    best = Device::best().info().id;
  } catch (const Error&) {
    no_device = std::current_exception();
  }
  Json devices = Json::array();
  std::string text;
  for (const DeviceInfo& info : Device::list()) {
    devices.push_back({{"id", info.id},
                       {"name", info.name},
                       {"kind", kind_name(info.kind)},
                       {"driver", info.driver},
                       {"memory_bytes", info.memory_bytes},
                       {"storages", storage_names(info.storages)},
                       {"default", info.id == best},
                       {"problem", text_or_null(info.problem)}});
    text += fmt::format("{:<10}{}{}\n", info.id, info.name, info.id == best ? " (default)" : "");
    text +=
        fmt::format("{:<10}{}, {}, driver {}\n", "", kind_name(info.kind), bytes_text(info.memory_bytes), info.driver);
    text += info.problem.empty()
                ? fmt::format("{:<10}storages: {}\n", "", fmt::join(storage_names(info.storages), ", "))
                : fmt::format("{:<10}cannot be used: {}\n", "", info.problem);
  }
  print(json ? json_text({{"version", 1}, {"devices", devices}}) : printable_lines(text));
  if (no_device) std::rethrow_exception(no_device);
  return all_worked;
}

}  // namespace

Command devices_command() {
  const auto json = std::make_shared<bool>(false);
  return {.name = "devices",
          .summary = "Lists the devices, best first, with their storages.",
          .groups = {{"Report", {flag("json", "Prints JSON.", *json)}}},
          .examples = {{"What this machine has", "texflow devices"}},
          .run = [json] { return list_devices(*json); }};
}

}  // namespace texflow::command
