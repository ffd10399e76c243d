#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/planning.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/report.hpp"

namespace texflow::command {
namespace {

struct Tune {
  Subject subject;
  DeviceOptions device_options;

  void take_budget(const std::string& value) {
    const double seconds = text::Value<double>::parse(value, {});
    require(seconds > 0 && seconds <= 86400, "it must be above 0 and at most 86400, not {}", seconds);
    device_options.tuning.budget = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  }

  [[nodiscard]] ExitStatus run() const {
    const Filter filter = subject.filter();
    const Device device = device_options.open();
    print(fmt::format("Tuning for {} {} on {}\n", to_string(subject.size), to_string(subject.format),
                      device_title(device)));
    tune_on(device, device_options, filter, subject.size, subject.format);
    // Compiled afresh, so this is the plan that later runs get from the records.
    const Pipeline pipeline = compile(filter, subject.format, device, device_options.compile);
    print(fmt::format("\n{}Records are kept under {}\n", plan_text(pipeline.explain({subject.size})),
                      printable(cache_directory().string())));
    return all_worked;
  }
};

}  // namespace

Command tune_command() {
  const auto state = std::make_shared<Tune>();
  const Option budget{"budget", "SECONDS", "The most time to spend. Default: 15.",
                      [state](const std::string& value) { state->take_budget(value); }};
  return {.name = "tune",
          .summary = "Measures a pipeline's storages and variants; later runs use the fastest.",
          .groups = {state->subject.declare(), state->device_options.declare(false), {"Tuning", {budget}}},
          .examples = {{"Tune for 24-megapixel photos", "texflow tune -p @web --size 6000x4000 --pixel u8x3"}},
          .run = [state] { return state->run(); }};
}

}  // namespace texflow::command
