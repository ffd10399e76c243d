#include "filters/families/resize/tables.hpp"

#include <mutex>

#include "filters/families/resize/embedded.hpp"
#include "runtime/core/numbers.hpp"

namespace texflow::resize {
namespace {

std::size_t table_length(const Axis& axis, int taps, bool paired) {
  return std::size_t{1} * axis.target * taps * (paired ? 2 : 1) + 3;  // Read up to four at a time.
}

/// `more` gives what depends on the method.
template <class More>
kernel::Setup setup_for(const AxesSource& source, bool nearest, bool integers, More more) {
  return {.source = embedded::resize_setup,
          .uses = {embedded::axis_rule, embedded::box_rule},
          .defines = {{"NEAREST", nearest}, {"INTEGERS", integers}, {"DEVICE_BOX", source.has_device_box}},
          .arguments = [source, more](kernel::Arguments& arguments) {
            const Axes axes = source.of(arguments);
            const auto& [x, y] = axes;
            arguments.set_double("start_x", x.start);
            arguments.set_double("start_y", y.start);
            arguments.set_double("step_x", x.step);
            arguments.set_double("step_y", y.step);
            arguments.set_int("source_x", x.source);
            arguments.set_int("source_y", y.source);
            arguments.set_int("target_x", x.target);
            arguments.set_int("target_y", y.target);
            arguments.set_int("low_x", x.low);
            arguments.set_int("low_y", y.low);
            arguments.set_int("high_x", x.high);
            arguments.set_int("high_y", y.high);
            arguments.set_int("source_above", y.source_before);
            arguments.set_int("target_above", y.target_before);
            arguments.set_int("surplus", y.surplus);
            arguments.set_int("method", x.method);
            arguments.set_int("opencv", x.opencv);
            arguments.set_int("area_grows", x.area_grows);
            arguments.set_int("drops_slivers", x.drops_slivers);
            if (source.has_device_box) {
              arguments.pass("box", source.options->box);
              arguments.set_int("longest", longest_box_side(arguments.input_size()));
            }
            more(arguments, axes);
          }};
}

Size room_for(const Axes& axes, int baked) {
  return baked > 0 ? Size{baked, baked} : Size{window_bound(&axes.x), window_bound(&axes.y)};
}

struct AxisWeights {
  AxisWeights(const Axis& given, int taps, Depth depth) : axis(given), firsts(given.target) {
    const bool fixed = is_fixed_point(axis.opencv != 0, depth);
    table.resize(table_length(axis, taps, fixed));
    for (int index = 0; index < axis.target; ++index)
      write_weights(&axis, index, taps, fixed ? PAIRED_WEIGHTS : FLOAT_WEIGHTS, firsts.data(), table.data());
  }

  void set(kernel::Arguments& arguments, const char* first_name, const char* weights_name) const {
    arguments.set_table(first_name, firsts);
    arguments.set_table(weights_name, table);
  }

  Axis axis;
  std::vector<int> firsts;
  std::vector<float> table;
};

/// Every strip of an image has the same columns. All else that weights depend on is fixed with the code.
class LastColumns {
 public:
  std::shared_ptr<const AxisWeights> weights(const Axis& axis, int taps, Depth depth) {
    const auto key = [](const Axis& x) {
      return std::tie(x.start, x.step, x.source, x.target, x.low, x.high, x.area_grows);
    };
    const std::lock_guard lock(mutex_);
    if (!last_ || key(last_->axis) != key(axis)) last_ = std::make_shared<const AxisWeights>(axis, taps, depth);
    return last_;
  }

 private:
  std::mutex mutex_;
  std::shared_ptr<const AxisWeights> last_;
};

/// A setup would make the columns' weights anew for each strip, which on a CPU takes a quarter of the time. The host's
/// sines may differ from a device's in the last bit.
bool takes_host_weights(const kernel::Situation& situation) {
  return situation.in_strips && situation.device.is_cpu() && !situation.reproducible;
}

}  // namespace

AxesSource::AxesSource(const Resize::Options& given, const kernel::Situation& situation)
    : options(&given),
      depth(situation.output.depth()),
      has_device_box(situation.on_device(given.box) && situation.device.has_doubles),
      has_setup(situation.device.has_doubles && !takes_host_weights(situation)) {}

Axes AxesSource::of(const kernel::Arguments& arguments) const {
  const kernel::Strip strip = arguments.strip();
  Axes axes = whole_of(arguments);
  Axis& y = axes.y;
  y.source = arguments.input_size().height;
  y.target = arguments.output_size().height;
  y.source_before = strip.input_top;
  y.target_before = strip.top;
  y.surplus = (strip.input.height - y.source) - (strip.result.height - y.target);
  return axes;
}

Axes AxesSource::whole_of(const kernel::Arguments& arguments) const {
  const Size source = arguments.strip().input;
  const double longest = longest_box_side(source);
  const std::array widest{0.0, 0.0, longest, longest};
  Axes axes = axes_for(*options, source, arguments.strip().result,
                       has_device_box ? std::span<const double>(widest) : arguments.values(options->box));
  axes.x.drops_slivers = axes.y.drops_slivers = static_cast<int>(is_float(depth));
  return axes;
}

void set_weights(kernel::Arguments& arguments, const Axes& axes, Size taps, Depth depth) {
  AxisWeights(axes.x, taps.width, depth).set(arguments, "first_x", "weights_x");
  AxisWeights(axes.y, taps.height, depth).set(arguments, "first_y", "weights_y");
}

void add_weights(kernel::Code& code, const AxesSource& source, int baked, bool integers) {
  if (!source.has_setup) {
    code.arguments = [source, baked, others = std::move(code.arguments),
                      columns = std::make_shared<LastColumns>()](kernel::Arguments& arguments) {
      if (others) others(arguments);
      const Axes axes = source.of(arguments);
      const Size taps = room_for(axes, baked);
      arguments.set_table("taps", std::vector{taps.width, taps.height});
      columns->weights(axes.x, taps.width, source.depth)->set(arguments, "first_x", "weights_x");
      AxisWeights(axes.y, taps.height, source.depth).set(arguments, "first_y", "weights_y");
    };
    return;
  }
  code.setup = setup_for(
      source, false, integers, [baked, integers, depth = source.depth](kernel::Arguments& arguments, const Axes& axes) {
        const bool paired = !integers && is_fixed_point(axes.x.opencv != 0, depth);
        const Size room = room_for(axes, baked);
        arguments.set_int("baked", baked);
        arguments.set_int("form", integers ? INTEGER_WEIGHTS : paired ? PAIRED_WEIGHTS : FLOAT_WEIGHTS);
        arguments.set_int("room_x", room.width);
        arguments.set_int("room_y", room.height);
        arguments.reserve<int>("taps", 2);
        arguments.reserve<int>("first_x", axes.x.target);
        arguments.reserve<int>("first_y", axes.y.target);
        const auto reserve = integers ? &kernel::Arguments::reserve<int> : &kernel::Arguments::reserve<float>;
        (arguments.*reserve)("weights_x", table_length(axes.x, room.width, paired));
        (arguments.*reserve)("weights_y", table_length(axes.y, room.height, paired));
        arguments.set_work(axes.x.target + axes.y.target);
      });
}

kernel::Code nearest_code(const AxesSource& source, bool on_host) {
  kernel::Code code{.source = embedded::nearest, .defines = {{"BOXED", !source.options->box.initial().empty()}}};
  if (source.has_setup && (!on_host || source.has_device_box)) {
    code.setup = setup_for(source, true, false, [](kernel::Arguments& arguments, const Axes& axes) {
      arguments.reserve<int>("columns", axes.x.target);
      arguments.reserve<int>("rows", axes.y.target);
      arguments.set_work(axes.x.opencv != 0 ? axes.x.target + axes.y.target : 2);
    });
    return code;
  }
  code.arguments = [source](kernel::Arguments& arguments) {
    const auto nearest = [](const Axis& axis, int count) {
      std::vector<int> pixels(count);
      write_nearest(&axis, 0, count, pixels.data());
      return pixels;
    };
    const Axes axes = source.whole_of(arguments);
    const kernel::Strip strip = arguments.strip();
    std::vector<int> rows = nearest(axes.y, strip.top + arguments.output_size().height);
    rows.erase(rows.begin(), rows.begin() + strip.top);
    for (int& row : rows) row = row < 0 ? row : std::clamp(row - strip.input_top, 0, arguments.input_size().height - 1);
    arguments.set_table("columns", nearest(axes.x, axes.x.target));
    arguments.set_table("rows", rows);
  };
  return code;
}

}  // namespace texflow::resize
