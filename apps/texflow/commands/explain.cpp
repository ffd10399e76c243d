#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"
#include "apps/texflow/common/json.hpp"
#include "apps/texflow/common/planning.hpp"

namespace texflow::command {
namespace {

struct Explain {
  Subject subject;
  DeviceOptions device_options;
  bool json = false;
  bool source = false;

  [[nodiscard]] Json plan_json(const PlanReport& plan, const Pipeline& pipeline) const {
    Json kernels = Json::array();
    for (const KernelReport& kernel : plan.kernels) {
      kernels.push_back({{"name", kernel.name},
                         {"stages", kernel.stages},
                         {"variant", kernel.variant},
                         {"reads", storage_names(kernel.reads)},
                         {"writes", storage_names(kernel.writes)},
                         {"launches", kernel.launches},
                         {"reason", kernel.reason},
                         {"source", source ? Json(kernel.source) : Json()}});
    }
    return {{"version", 1},
            {"device", pipeline.device().info().id},
            {"device_name", pipeline.device().info().name},
            {"pipeline", subject.script->text()},
            {"input", image_json(subject.size, subject.format)},
            {"output", image_json(plan.output_sizes.front(), pipeline.output_formats().front())},
            {"copies", plan.copies},
            {"uploads", plan.uploads},
            {"downloads", plan.downloads},
            {"scratch_images", plan.scratch_images},
            {"scratch_bytes", plan.scratch_bytes},
            {"kernels", kernels}};
  }

  [[nodiscard]] ExitStatus run() const {
    const Filter filter = subject.filter();
    const Device device = device_options.open();
    if (device_options.tune) tune_on(device, device_options, filter, subject.size, subject.format);
    const Pipeline pipeline = compile(filter, subject.format, device, device_options.compile);
    const PlanReport plan = pipeline.explain({subject.size});

    if (json) {
      print(json_text(plan_json(plan, pipeline)));
      return all_worked;
    }
    print(fmt::format("Device: {}\nImage:  {} {} -> {} {}\n\n{}", device_title(device), to_string(subject.size),
                      to_string(subject.format), to_string(plan.output_sizes.front()),
                      to_string(pipeline.output_formats().front()), printable_lines(to_string(plan))));
    for (std::size_t i = 0; source && i < plan.kernels.size(); ++i) {
      print(fmt::format("\n// ---- Kernel {} ----\n{}", i + 1, printable_lines(plan.kernels[i].source)));
    }
    return all_worked;
  }
};

}  // namespace

Command explain_command() {
  const auto state = std::make_shared<Explain>();
  return {.name = "explain",
          .summary = "Shows a pipeline's kernels, variants and storages, and why they were chosen.",
          .groups = {state->subject.declare(),
                     state->device_options.declare(true),
                     {"Report",
                      {flag("json", "Prints JSON.", state->json),
                       flag("source", "Also prints each kernel's source.", state->source)}}},
          .examples = {{"What runs for a 4K frame",
                        R"(texflow explain -p "gaussian sigma=2 | resize size=640x360" --size 3840x2160 --pixel u8x4)"},
                       {"The generated kernels", "texflow explain -p @web --source"}},
          .run = [state] { return state->run(); }};
}

}  // namespace texflow::command
