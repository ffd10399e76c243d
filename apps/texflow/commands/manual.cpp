#include <texflow/catalog.hpp>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

// Text that troff will not take for requests or escapes, with hyphens that can be pasted into a shell.
std::string troff(std::string_view text) {
  std::string safe = "\\&";
  for (const char c : text) safe += c == '\\' ? "\\e" : c == '-' ? "\\-" : c == '\n' ? "\n\\&" : std::string(1, c);
  return safe;
}

std::string manual_entry(std::string_view term, std::string_view meaning) {
  return fmt::format(".TP\n\\fB{}\\fR\n{}\n", troff(term), troff(meaning));
}

std::string manual_section(const Command& command) {
  std::string page = fmt::format(".SH \"TEXFLOW {}\"\n{}\n", command.name, troff(command.summary));
  if (!command.details.empty()) page += fmt::format(".PP\n{}\n", troff(command.details));
  for (const OptionGroup& group : command.groups) {
    page += fmt::format(".SS {}\n", group.title);
    for (const Option& declared : group.options) {
      const auto letter = declared.letter != 0 ? fmt::format("-{}, ", declared.letter) : "";
      page += manual_entry(fmt::format("{}--{} {}", letter, declared.name, declared.value), declared.help);
    }
  }
  page += ".SS Examples\n";
  for (const Example& example : command.examples) {
    page += fmt::format(".TP\n{}:\n\\fB{}\\fR\n", troff(example.purpose), troff(example.line));
  }
  return page;
}

std::string manual_page() {
  const auto commands = all_commands();
  std::string page = ".TH TEXFLOW 1 \"\" \"texflow " TEXFLOW_COMMAND_VERSION
                     "\"\n.nh\n.ad l\n.SH NAME\ntexflow \\- filter images on CUDA and OpenCL devices\n.SH SYNOPSIS\n";
  for (const Command& command : commands) {
    page += fmt::format("\\fBtexflow {}\\fR [OPTIONS] {}\n.br\n", command.name, troff(command.operands.value));
  }
  for (const Command& command : commands) page += manual_section(command);
  page +=
      ".SH PIPELINE TEXT\nStages are separated by | or new lines. Each is a name and key=value pairs; "
      "\\fBtexflow filters\\fR lists the keys. Values may be in double quotes, and # starts a comment. @FILE reads a "
      "file. Pixel values are on a scale of 0 to 255 at every depth.\n";
  for (const auto& stage : stage_catalog()) page += manual_entry(stage.example, stage.summary);
  for (const auto& ready : ready_pipelines()) page += manual_entry('@' + ready.name, ready.summary);
  return page + ".SH EXIT STATUS\n" + manual_entry("0", "All worked.") +
         manual_entry("1", "Some file failed, no image was found, or the run could not start.") +
         manual_entry("2", "The command was wrong.") + ".SH ENVIRONMENT\n" +
         manual_entry("TEXFLOW_DEVICE", "The device to use without --device.") +
         manual_entry("TEXFLOW_CACHE_DIR",
                      "Holds compiled kernels and tuning records. Default: texflow in XDG_CACHE_HOME or ~/.cache.") +
         manual_entry("CUDA_PATH", "A CUDA Toolkit, or the folder nvidia of NVIDIA's wheels, with NVRTC and nvJPEG.");
}

}  // namespace

Command manual_command() {
  return {.name = "manual",
          .summary = "Prints the manual page.",
          .examples = {{"Read it without installing", "texflow manual | man -l -"}},
          .run = [] {
            print(manual_page());
            return all_worked;
          }};
}

}  // namespace texflow::command
