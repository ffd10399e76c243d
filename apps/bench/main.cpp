#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <texflow/devices.hpp>
#include <texflow/log.hpp>

#include "apps/bench/measure/opencl.hpp"
#include "apps/bench/measure/supervisor.hpp"
#include "apps/bench/results/printing.hpp"
#include "runtime/system/files.hpp"

namespace texflow::bench {
namespace {

void add_suite_options(CLI::App& command, Options& options, std::string& json_path) {
  command.add_option("--device", options.device, "As `texflow devices` lists them");
  command.add_option("--only", options.only, "Only the rows whose label holds this text; may be repeated");
  command.add_option("--json", json_path, "Also write the results to this file");
  const auto set_storage = [&options](const std::string& name) {
    for (const Storage storage : {Storage::array, Storage::pitch, Storage::image, Storage::texel, Storage::buffer}) {
      if (to_string(storage) == name) options.storage = storage;
    }
    if (!options.storage) throw CLI::ValidationError("--storage", name + " is not a storage");
  };
  command.add_option_function<std::string>("--storage", set_storage,
                                           "Force array, pitch, image, texel or buffer; inputs start there");
  command.add_option("--variant", options.variant, "Force this kernel variant");
  command.add_flag("--tuned", options.tuned, "Add a column for the plan that tuning finds");
  command.add_flag("--variants", options.variants, "Time every kernel variant of each row");
  command.add_flag("--once", options.once, "Run texflow once on each row and time nothing, for a profiler");
  command.add_flag("--list", options.list, "Print the rows' labels and run nothing");
  command.add_option("--jobs", options.jobs, "Threads that build kernels and references")->check(CLI::Range(1, 1024));
}

int run_suite(const Suite& suite, const Options& options, const std::string& json_path) {
  if (options.list || options.once) {
    Results unused;
    suite.run(options, unused);
    return 0;
  }
  const Results results = run_supervised(suite, options);
  if (results.rows.empty()) throw std::runtime_error("no row matches --only; --list shows the labels");
  print_summary(results);
  if (!json_path.empty()) replace_file(std::filesystem::absolute(json_path), to_json(results));
  return failures(results, false) == 0 ? 0 : 1;
}

void write_charts(const std::vector<std::string>& json_paths, const std::filesystem::path& folder) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  for (const std::filesystem::path path : json_paths) {
    const Results results = from_json(read_file(path, max_bytes), path.string());
    for (const auto& [extension, text] : {std::pair{".md", to_markdown(results)}, {".svg", to_svg(results)}}) {
      if (text.empty()) continue;
      const auto target = folder / (path.stem().string() + extension);
      replace_file(target, text);
      fmt::print("{}\n", target.string());
    }
  }
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Times texflow beside its peers, and checks every result against OpenCV's on the CPU.", "texflow-bench");
  app.require_subcommand(1);
  app.footer(R"(Examples:
  texflow-bench npp --json npp.json
  texflow-bench npp --only "gaussian 15" --variants
  ncu texflow-bench npp --only "bilateral 9 u8x3" --once
  texflow-bench charts npp.json -o charts

The exit status is 0 when every result of texflow's was right, 1 when one was wrong or failed, and 2 for a wrong command.)");

  set_log_handler([](LogLevel level, std::string_view message) {
    if (level == LogLevel::warning) fmt::print(stderr, "texflow-bench: {:.600}\n", message);
  });
  opencl::share_loader_with_opencv();
  int status = 0;
  Options options{.jobs = static_cast<int>(texflow::usable_cores())};
  std::string json_path;
  std::ranges::sort(suites(), {}, &Suite::name);
  for (const Suite& suite : suites()) {
    CLI::App* command = app.add_subcommand(suite.name, suite.title);
    add_suite_options(*command, options, json_path);
    if (!suite.output_help.empty()) command->add_option("-o,--output", options.output, suite.output_help);
    if (suite.draws) {
      command->add_option("--first", options.first_draw, "The number of the first draw")->check(CLI::Range(0, 1 << 30));
      command->add_option("--draws", options.draws, "How many rows to draw")->check(CLI::Range(1, 10000));
    }
    command->callback([&] { status = run_suite(suite, options, json_path); });
  }

  std::vector<std::string> result_files;
  std::string folder = ".";
  CLI::App* charts = app.add_subcommand("charts", "Turn results into SVG charts and Markdown tables");
  charts->add_option("results", result_files, "Files written by --json")->required();
  charts->add_option("-o,--output", folder, "The folder to write into");
  charts->callback([&] { write_charts(result_files, folder); });

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  return status;
}

}  // namespace
}  // namespace texflow::bench

int main(int argc, char** argv) {
  try {
    return texflow::bench::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    fmt::print(stderr, "texflow-bench: {}\n", error.what());
    return 1;
  }
}
