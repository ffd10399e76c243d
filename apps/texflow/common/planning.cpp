#include "apps/texflow/common/planning.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <texflow/devices.hpp>
#include <texflow/measure.hpp>

#include "apps/texflow/common/console.hpp"
#include "apps/texflow/common/errors.hpp"

namespace texflow::command {
namespace {

Format parse_pixel_format(std::string_view name) {
  std::vector<std::string_view> names;
  for (int i = 0; i <= static_cast<int>(Format::s32x4); ++i) names.push_back(to_string(static_cast<Format>(i)));
  return static_cast<Format>(text::parse_choice(name, fmt::format("{}", fmt::join(names, "|"))));
}

}  // namespace

OptionGroup DeviceOptions::declare(bool with_tune) {
  OptionGroup group{
      "Device",
      {text_option(
           "device", "DEVICE",
           "cuda:N, opencl:N, cuda, opencl, gpu or cpu; for run, also all. Default: TEXFLOW_DEVICE, or the best.",
           device),
       choice<Storage>("storage", "array|pitch|image|texel|buffer",
                       "Forces one storage, wherever the device allows it.",
                       [this](Storage storage) { compile.storage = storage; }),
       flag("reproducible", "Gives the same bytes whatever the storage, fusion or tuning.", compile.reproducible),
       {"verbose", "", "Prints what the library does.", [](const auto&) { print_library_messages(true); }, 'v'}}};
  if (with_tune) group.options.push_back(flag("tune", "First measures the device, and keeps the records.", tune));
  return group;
}

Device DeviceOptions::open() const {
  require(folded(device.value_or("")) != "all", "only run takes --device all; compare has --all-devices");
  Device opened = device ? Device::open(*device) : Device::best();
  const auto& offered = opened.info().storages;
  if (compile.storage && std::ranges::find(offered, *compile.storage) == offered.end()) {
    warn("{} has no storage \"{}\"; it offers {}", opened.info().id, to_string(*compile.storage),
         fmt::format("{}", fmt::join(storage_names(offered), ", ")));
  }
  return opened;
}

std::vector<Device> DeviceOptions::open_all() const {
  if (folded(device.value_or("")) != "all") return {open()};
  std::vector<Device> opened;
  DeviceOptions one = *this;
  for (const DeviceInfo& info : all_gpus(Device::list())) {
    one.device = info.id;
    // A card may be full, or held by another program.
    if (const auto failure = failure_of([&] { opened.push_back(one.open()); })) {
      warn("passing over {} ({}): {}", info.id, info.name, *failure);
    }
  }
  if (opened.empty()) opened.push_back(Device::best());  // Which says why there is none.
  return opened;
}

OptionGroup Subject::declare() {
  const auto take_pipeline = [this](const std::string& value) {
    require(!script, "give one pipeline, with \"|\" between its stages");
    script = Script(value);
  };
  const auto take_size = [this](const std::string& value) {
    size = text::parse_size(value);
    require(size.width > 0 && size.height > 0, "the input must have pixels, but is {}", to_string(size));
  };
  return {"Pipeline",
          {{"pipeline", "PIPELINE", "Stages separated by |, or @FILE, or @NAME.", take_pipeline, 'p'},
           {"size", "WxH", "The input's size. Default: 1920x1080.", take_size},
           {"pixel", "FORMAT", "u8, u16, s16, s32, f16, bf16 or f32, with x1 to x4. Default: u8x3.",
            [this](const std::string& value) { format = parse_pixel_format(value); }},
           {"no-alpha", "", "The last of 2 or 4 channels is not alpha: nothing is premultiplied.",
            [this](const auto&) { treatment.alpha = Alpha::data; }},
           flag("linear", "Blurs and resizes in linear light.", treatment.linear),
           flag("mask", "The input is a label image: only the geometry runs.", treatment.mask)}};
}

Filter Subject::filter() const {
  if (!script) fail(ErrorKind::invalid_argument, "give a pipeline with -p, such as -p \"gaussian sigma=2\"");
  return script->filter(treatment);
}

TuneOptions with_progress(TuneOptions tuning) {
  tuning.progress = [quarters = 0](int done, int total) mutable {
    const auto caption = fmt::format("tuning: {} of {}", done, counted(total, "candidate"));
    show_progress(static_cast<double>(done) / std::max(total, 1), caption);
    const int reached = 4 * done / std::max(total, 1);
    if (std::exchange(quarters, reached) != reached && !shows_progress()) print_message(caption);
  };
  return tuning;
}

void tune_on(const Device& device, const DeviceOptions& options, const Filter& filter, Size size, Format format) {
  CompileOptions measuring = options.compile;
  measuring.tune = with_progress(options.tuning);
  tune(filter, size, format, device, measuring);
  hide_progress();
}

std::string device_title(const Device& device) {
  return printable(fmt::format("{} ({})", device.info().id, device.info().name));
}

std::vector<std::string> storage_names(const std::vector<Storage>& storages) {
  std::vector<std::string> names;
  names.reserve(storages.size());
  for (const Storage storage : storages) names.emplace_back(to_string(storage));
  return names;
}

}  // namespace texflow::command
