#include <texflow/files.hpp>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/compare/comparison.hpp"

namespace texflow::command {
namespace {

struct Compare {
  Subject subject;
  DeviceOptions device_options;
  bool all_devices = false;
  bool json = false;
  std::filesystem::path svg;

  [[nodiscard]] Comparison compare_on(const Device& device) const {
    Workload work{subject.filter(), subject.size, subject.format};
    for (const Script::Step& step : subject.script->steps()) {
      work.stages.emplace_back(subject.script->step_filter(work.stages.size(), subject.treatment), step.times);
    }
    CompileOptions options = device_options.compile;
    if (device_options.tune) options.tune = with_progress(device_options.tuning);
    std::vector<TimedWay> ways = compare_storages(work, device, options);
    hide_progress();
    return {device.info(), std::move(ways), time_uploads(subject.size, subject.format, device)};
  }

  /// One device's failure leaves the others' results standing.
  ExitStatus compare_on_all(std::vector<Comparison>& comparisons) const {
    ExitStatus status = all_worked;
    for (const DeviceInfo& info : Device::list()) {
      if (!info.problem.empty()) {
        warn("passing over {} ({}): {}", info.id, info.name, info.problem);
        continue;
      }
      try {
        comparisons.push_back(compare_on(Device::open(info.id)));
      } catch (const Error& error) {
        if (error.kind() == ErrorKind::invalid_argument) throw;
        warn("{} failed: {}", info.id, error.what());
        status = something_failed;
      }
    }
    return status;
  }

  [[nodiscard]] ExitStatus run() const {
    require(!all_devices || !device_options.device, "give --device or --all-devices, not both");
    (void)subject.filter();  // A wrong command is reported before any device is opened.
    std::vector<Comparison> comparisons;
    const ExitStatus status = all_devices ? compare_on_all(comparisons) : all_worked;
    if (comparisons.empty() && status == all_worked) comparisons.push_back(compare_on(device_options.open()));
    print(json ? comparison_json(subject, comparisons) : comparison_text(subject, comparisons));
    if (!svg.empty()) write_file(svg, as_bytes(comparison_svg(subject, comparisons)));
    return status;
  }
};

}  // namespace

Command compare_command() {
  const auto state = std::make_shared<Compare>();
  OptionGroup device = state->device_options.declare(true);
  std::erase_if(device.options, [](const Option& declared) { return declared.name == "storage"; });
  device.options.push_back(flag("all-devices", "Compares on every device that can be used.", state->all_devices));
  return {.name = "compare",
          .summary = "Times a pipeline under each storage, beside the planner's choice and the naive way.",
          .details =
              "The pixels start on the device, in the storage that is timed. The naive way copies a buffer into "
              "an array or image before each stage. Uploads are timed apart.",
          .groups = {state->subject.declare(),
                     device,
                     {"Report",
                      {flag("json", "Prints JSON.", state->json),
                       text_option("svg", "FILE", "Also writes a chart to this file.", state->svg)}}},
          .examples = {{"Which storage wins here, and by how much",
                        R"(texflow compare -p "resize scale=2" --size 1920x1080 --pixel u8x4)"},
                       {"Every device, each storage at its best",
                        R"(texflow compare -p "gaussian sigma=3" --all-devices --tune --svg storages.svg)"}},
          .run = [state] { return state->run(); }};
}

}  // namespace texflow::command
