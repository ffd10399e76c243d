#include <algorithm>
#include <texflow/catalog.hpp>

#include "apps/texflow/commands/all.hpp"
#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

std::vector<const StageInfo*> documented_stages() {
  std::vector<const StageInfo*> stages;
  for (const StageInfo& stage : stage_catalog()) stages.push_back(&stage);
  stages.push_back(&output_statement());
  return stages;
}

std::string key_help(const KeyInfo& key) {
  return key.help + (key.units == KeyUnits::plain ? "" : " On the 0-255 scale.");
}

std::string stage_text(const StageInfo& stage) {
  std::string text = fmt::format("{}: {}\n", stage.name, stage.summary);
  for (const KeyInfo& key : stage.keys) {
    text +=
        fmt::format("  {}={}{}\n      {}\n", key.name, key.syntax,
                    key.default_value.empty() ? "" : fmt::format(" (default {})", key.default_value), key_help(key));
  }
  if (!stage.reference.empty()) text += fmt::format("  Tested against: {}\n", stage.reference);
  return text + fmt::format("  Example: {}\n\n", stage.example);
}

std::string table_cell(std::string_view content, std::string_view fence = "") {
  std::string cell;
  for (const char c : content) cell += c == '|' ? "\\|" : std::string(1, c);
  return cell.empty() ? cell : fmt::format("{0}{1}{0}", fence, cell);
}

std::string stage_markdown(const StageInfo& stage) {
  std::string text = fmt::format("\n## {}\n\n{}\n\n```\n{}\n```\n", stage.name, stage.summary, stage.example);
  if (&stage != &output_statement()) text += fmt::format("\n![The example's result](filters/{}.jpg)\n", stage.name);
  if (!stage.keys.empty()) text += "\n| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  for (const KeyInfo& key : stage.keys) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", key.name, table_cell(key.syntax, "`"),
                        table_cell(key.default_value, "`"), table_cell(key_help(key)));
  }
  return stage.reference.empty() ? text : text + fmt::format("\nTested against: {}\n", stage.reference);
}

constexpr std::string_view reference_opening = R"(# Filters

The stages of [pipeline text](command.md#pipeline-text). Keys are the fields of the C++ options. Where text uses the
0-255 scale, C++ uses the pixels' own units. Any stage that keeps the size and format also takes `times=N`.
`texflow filters --markdown` writes this page. Each example is shown on this picture:

![A flower in a landscape, with noise](filters/source.png)

## Tolerances

Each stage names its reference, and how near its 8-bit results are to it. A stage that only picks or moves samples is
identical at every depth. Other results are compared with the same formula in double precision.

| Depth | Largest difference |
|---|---|
| `u16`, `s16` | 1 level |
| `f32` | 1e-5 of the data's range, times the sum of the weights' magnitudes if that is above 1; 1e-4 for `bilateral` and `guided` |
| `f16`, `bf16` | That, plus one unit in the last place |

Each stage also gives its rule for NaN. A NaN that is stored as an integer becomes 0.

`s32` is for labels, counts and sums. Stages that move, pick, add or compare samples keep it exact. `convert`, `abs` and
products pass it through 32-bit floats, and the rest refuse it.

## Borders

| `border` | What lies around `abcd` |
|---|---|
| `reflect101` | `cb abcd cb` |
| `reflect` | `ba abcd dc` |
| `replicate` | `aa abcd dd` |
| `wrap` | `cd abcd ab` |
| `constant` | `border_value`, by default 0. Other borders ignore that key. |

A filter with a window, applied straight to a view that declares a margin, reads those real pixels before its border.
`guided`, `resize`, `pad` and the warps never do.

## Only in C++ and Python

These filters take several images, or give what no file holds. Their headers, and Python's `help`, describe them and
the filters that [measure an image](library.md#values).

| Filter | Tested against |
|---|---|
| `JointBilateral` | cv::ximgproc::jointBilateralFilter, within 1 level. A NaN in either image spoils its own pixel. |
| `JointGuided` | As [`guided`](#guided). |
| `Remap` | cv::remap, as for [`affine`](#affine). A position that is NaN gives the border. |
| `FromNv12`, `FromI420` | cv::cvtColor, within 1 level; identical with `like` set to `opencv`. |
| `ToNv12`, `ToI420` | The standards' formulas, within 1 level; identical to cv::cvtColor with `like` set to `opencv`. |
| `Add`, `Subtract`, `AbsDiff`, `Min`, `Max`, `Bitwise`, `Compare` | OpenCV's functions of those names, identical. |
| `Multiply`, `Divide`, `Blend`, `Magnitude` | cv::multiply, cv::divide, cv::addWeighted and cv::magnitude, within 1 level. |
| `Select`, `Merge`, `split_channels` | cv::copyTo with a mask, cv::merge and cv::split, identical. |
| `PyrDown`, `PyrUp` | cv::pyrDown and cv::pyrUp, identical for integers. |

## Stages

| Stage | What it does |
|---|---|
)";

std::string reference_page() {
  std::string page(reference_opening);
  for (const auto* stage : documented_stages()) {
    page += fmt::format("| [`{0}`](#{0}) | {1} |\n", stage->name, table_cell(stage->summary));
  }
  for (const auto* stage : documented_stages()) page += stage_markdown(*stage);
  page += "\n## Ready pipelines\n";
  for (const auto& ready : ready_pipelines()) page += fmt::format("\n`@{}`\n\n```\n{}```\n", ready.name, ready.text);
  return page;
}

std::string whole_catalog() {
  std::string text;
  for (const auto* stage : documented_stages()) text += stage_text(*stage);
  text += "A stage that keeps the size and format also takes times=N.\n\nReady pipelines:\n";
  for (const auto& ready : ready_pipelines()) text += fmt::format("  @{:<11}{}\n", ready.name, ready.summary);
  return text;
}

std::string entry_named(const std::string& name) {
  std::vector<std::string> names;
  for (const auto* stage : documented_stages()) {
    if (names.emplace_back(stage->name) == folded(name)) return stage_text(*stage);
  }
  for (const auto& ready : ready_pipelines()) {
    if (names.emplace_back('@' + ready.name) == folded(name)) return std::string(ready.text);
  }
  fail(ErrorKind::invalid_argument, "there is no stage {}; {}", text::in_quotes(name), text::suggest(name, names));
}

struct Filters {
  std::string chosen;
  bool markdown = false;
};

}  // namespace

Command filters_command() {
  const auto state = std::make_shared<Filters>();
  return {.name = "filters",
          .summary = "Lists the stages of pipeline text, their keys, and the ready pipelines.",
          .operands = {.value = "[STAGE...]",
                       .take = [state](const std::string& name) { state->chosen += entry_named(name); }},
          .groups = {{"Report", {flag("markdown", "Prints the whole reference as Markdown.", state->markdown)}}},
          .examples = {{"The keys of one stage", "texflow filters resize"},
                       {"The text of a ready pipeline", "texflow filters @web"}},
          .run = [state] {
            require(!state->markdown || state->chosen.empty(), "--markdown prints every stage, so name none");
            print(state->markdown ? reference_page() : state->chosen.empty() ? whole_catalog() : state->chosen);
            return all_worked;
          }};
}

}  // namespace texflow::command
