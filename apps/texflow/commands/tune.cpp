#include <texflow/measure.hpp>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/planning.hpp"

namespace texflow::command {
namespace {

struct Tune {
  Subject subject;
  DeviceOptions device_options;
  bool again = false;

  void take_budget(const std::string& value) {
    const double seconds = text::parse_number(value);
    require(seconds > 0 && seconds <= 86400, "it must be above 0 and at most 86400, not {}", seconds);
    device_options.tuning.budget = std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
  }

  [[nodiscard]] ExitStatus run() const {
    const Filter filter = subject.filter();
    const Device device = device_options.open();
    print(fmt::format("Tuning for {} {} on {}\n", to_string(subject.size), to_string(subject.format),
                      device_title(device)));
    DeviceOptions measuring = device_options;
    measuring.compile.use_records = !again;
    tune_on(device, measuring, filter, subject.size, subject.format);
    // Compiled afresh, so this is the plan that later runs get from the records.
    const Pipeline pipeline = compile(filter, subject.format, device, device_options.compile);
    print('\n' + printable_lines(to_string(pipeline.explain({subject.size}))));
    const auto records = tuning_records_path(device);
    std::error_code ignored;
    if (std::filesystem::exists(records, ignored)) print(fmt::format("Records: {}\n", printable(records.string())));
    return all_worked;
  }
};

}  // namespace

Command tune_command() {
  const auto state = std::make_shared<Tune>();
  const Option budget{"budget", "SECONDS", "The most time to spend. Default: 15.",
                      [state](const std::string& value) { state->take_budget(value); }};
  return {
      .name = "tune",
      .summary = "Measures a pipeline's storages and variants; later runs use the fastest.",
      .details = "What the budget leaves unmeasured, another call takes up.",
      .groups = {state->subject.declare(),
                 state->device_options.declare(false),
                 {"Tuning", {budget, flag("again", "Measures afresh what the records already hold.", state->again)}}},
      .examples = {{"Tune for 24-megapixel photos", "texflow tune -p @web --size 6000x4000 --pixel u8x3"}},
      .run = [state] { return state->run(); }};
}

}  // namespace texflow::command
