#include "apps/python/native/job.hpp"

#include <algorithm>

namespace texflow::python {
namespace {

bool is_sequence(nb::handle object) { return nb::isinstance<nb::list>(object) || nb::isinstance<nb::tuple>(object); }

template <class Work>
void about_item(bool is_batch, int item, const Work& work) {
  naming([&] { return is_batch ? fmt::format("item {}: ", item) : ""; }, work);
}

}  // namespace

Job::Job(ProgramSource& source, const nb::tuple& inputs, JobOptions options)
    : source_(source), options_(std::move(options)) {
  read_inputs(inputs);
  for (const Setting& setting : options_.settings) {
    if (setting.rows) count_items(*setting.rows, "a parameter's values");
  }
  find_place();
  // An empty tensor has sizes all the same.
  const int items = std::max(count_.value_or(1), 1);
  targets_.reserve(gives_lists_ ? items : 1);
  for (int item = 0; item < items; ++item) {
    about_item(count_.has_value(), item, [&] {
      find_program(item);
      // The first program's runner checks the further items of a tensor before anything is written.
      if (item == 0 || gives_lists_ || program_of_item_[item] != program_of_item_[0]) add_targets(item);
    });
  }
}

void Job::read_inputs(const nb::tuple& inputs) {
  const bool has_layouts = is_sequence(options_.layout);
  require(!has_layouts || nb::len(options_.layout) == inputs.size(), "give one layout, or one for each input");
  inputs_.resize(inputs.size());
  for (std::size_t index = 0; const nb::handle given : inputs) {
    const nb::object layout_name = has_layouts ? nb::object(options_.layout[index]) : nb::borrow(options_.layout);
    const std::optional<Layout> layout = layout_named(layout_name);
    Input& input = inputs_[index++];
    input.is_list = !options_.as_opencv && is_sequence(given);
    if (!input.is_list) {
      const Extent& extent = input.images.emplace_back(Images::to_read(given, layout)).extent();
      require(!extent.count || !options_.as_opencv, "an image has 2 or 3 dimensions, not 4");
      if (!extent.count) continue;
      require(layout != Layout::hw || nb::cast<std::string_view>(layout_name) == "NHW",
              R"(the layout is HW, but the array has 3 dimensions; for a batch of grey images, give "NHW")");
      count_items(*extent.count, "a tensor");
      continue;
    }
    input.images.reserve(nb::len(given));
    for (const nb::handle image : given) {
      about_item(true, static_cast<int>(input.images.size()), [&] {
        require(!input.images.emplace_back(Images::to_read(image, layout)).extent().count,
                "a list holds images, not batches of them");
      });
    }
    require(!input.images.empty(), "the list of images is empty");
    count_items(static_cast<int>(input.images.size()), "a list");
    gives_lists_ = !options_.stacks;
  }
  if (options_.stacks && !count_) count_ = 1;
}

void Job::count_items(int count, std::string_view what) {
  require(count_.value_or(count) == count, "the batch has {} items, but there are {} in {}", count_.value_or(0), count,
          what);
  count_ = count;
}

void Job::find_place() {
  for (const Input& input : inputs_) {
    for (const Images& images : input.images) place_.include(images.array());
  }
  for (const Setting& setting : options_.settings) {
    if (setting.on_device) place_.include(*setting.on_device);
  }
  if (!options_.like.is_none()) place_.include(like_.emplace(options_.like));
  if (options_.outs.is_none()) return;
  for (const nb::handle out : options_.outs) {
    if (out.is_none()) continue;
    require(is_sequence(out) == gives_lists_ && (!gives_lists_ || static_cast<int>(nb::len(out)) == count_),
            "out must be {}", gives_lists_ ? "a list with an array for each image" : "an array");
    for (const nb::handle array : gives_lists_ ? nb::borrow(out) : nb::object(nb::make_tuple(out))) {
      outs_.emplace_back(array, Array::Access::write);
    }
  }
  for (const Array& out : outs_) place_.include(out);
}

void Job::find_program(int item) {
  const auto has_type = [item](PixelType type, const Input& input) { return type == input.of(item).extent().type; };
  if (std::equal(types_.begin(), types_.end(), inputs_.begin(), inputs_.end(), has_type)) {
    program_of_item_.push_back(program_of_item_.back());
  } else {
    types_.clear();
    for (const Input& input : inputs_) types_.push_back(input.of(item).extent().type);
    std::shared_ptr<Program> program = source_.program(types_, place_);
    program_of_item_.push_back(program.get());
    if (std::ranges::find(programs_, program) == programs_.end()) programs_.push_back(std::move(program));
  }
}

void Job::add_targets(int item) {
  sizes_.reserve(16);
  sizes_.clear();
  for (const Input& input : inputs_) sizes_.push_back(input.of(item).view_size());
  program_of_item_[item]->find_sizes(sizes_, options_.settings, item);
  for (std::size_t output = 0; output < sizes_.size(); ++output) add_target(item, output, sizes_[output]);
}

void Job::add_target(int item, std::size_t output, Size view_size) {
  const Program::Output& wanted = program_of_item_[item]->outputs()[output];
  const int words = wanted.type.sample == Sample::f64 ? wanted.type.channels : 1;
  const Size size{view_size.width / words, view_size.height};
  if (item > 0 && !gives_lists_) {
    const Extent& first = targets_[output].written().extent();
    require(first.size == size && first.type == wanted.type,
            "its result is {} with {} channels of {}, but a tensor holds only what item 0 gives: {} with {} of {}",
            size, wanted.type.channels, name_of(wanted.type.sample), first.size, first.type.channels,
            name_of(first.type.sample));
    return;
  }
  const Extent extent{size, wanted.type, layout_for(item, wanted), gives_lists_ ? std::nullopt : count_};
  nb::object out = out_for(item, output);
  if (options_.as_opencv && !out.is_none()) {
    const std::optional<Images> fitting = Images::if_shaped(Array(out), extent);
    if (!fitting || fitting->extent().layout == Layout::chw) out = nb::none();
  }
  Target& target = targets_.emplace_back(out, like_ ? *like_ : inputs_.front().of(item).array(), extent);
  if (out.is_none()) return;
  for (const Input& input : inputs_) {
    for (const Images& images : gives_lists_ ? std::span(&input.of(item), 1) : std::span(input.images)) {
      target.keep_apart_from(images.array());
    }
  }
}

Layout Job::layout_for(int item, const Program::Output& output) const {
  if (output.result != FilterResult::image) return output.result == FilterResult::value ? Layout::hwc : Layout::hw;
  if (options_.out_layout) return *options_.out_layout;
  const Extent& input = inputs_.front().of(item).extent();
  if (input.layout == Layout::chw) return Layout::chw;
  // Grey has no axis of channels, as in cv2 and Pillow, unless the input had one or a batch needs it to be known.
  const bool keeps_axis = input.layout == Layout::hwc && (input.type.channels == 1 || (count_ && !gives_lists_));
  return output.type.channels > 1 || (keeps_axis && !options_.as_opencv) ? Layout::hwc : Layout::hw;
}

nb::object Job::out_for(int item, std::size_t output) const {
  if (options_.outs.is_none() || output >= nb::len(options_.outs)) return nb::none();
  const nb::object out = options_.outs[output];
  return gives_lists_ && !out.is_none() ? nb::object(out[item]) : out;
}

void Job::find_views(int item) {
  input_views_.clear();
  output_views_.clear();
  for (const Input& input : inputs_) input_views_.push_back(input.view(item));
  const std::size_t outputs = programs_.front()->outputs().size();
  for (std::size_t output = 0; output < outputs; ++output) {
    output_views_.push_back(gives_lists_ ? targets_[item * outputs + output].written().view(0)
                                         : targets_[output].written().view(item));
  }
}

void Job::fill(Batch& batch, const Program& program) {
  batch.clear();
  const std::vector<Setting>& settings = options_.settings;
  for (int item = 0; item < count_.value_or(1); ++item) {
    if (program_of_item_[item] != &program) continue;
    find_views(item);
    const bool is_pair = input_views_.size() == 1 && output_views_.size() == 1;  // Which is added sooner.
    Batch::Items added =
        is_pair ? batch.add(input_views_[0], output_views_[0]) : batch.add(input_views_, output_views_);
    for (std::size_t index = 0; index < settings.size(); ++index) {
      const Parameter& parameter = program.parameters()[index];
      if (!settings[index].on_device) added.set(parameter, settings[index].for_item(parameter, item));
    }
  }
  for (std::size_t index = 0; index < settings.size(); ++index) {
    if (!settings[index].on_device) continue;
    const Parameter& parameter = program.parameters()[index];
    require(settings[index].rows.value_or(1) == batch.size(),
            "parameter {}: on a device it needs a row for each item, and the items one dtype and channel count",
            parameter.name());
    const Size size{static_cast<int>(parameter.initial().size()), batch.size()};
    batch.set(parameter, View::cuda(settings[index].on_device->data(), size, Format::f32x1));
  }
}

void Job::run_on(Program::Lane& lane, const Program& program) {
  Runner& runner = *lane.runner;
  source_.prepare(runner);
  const std::vector<Setting>& settings = options_.settings;
  if (count_ || std::ranges::any_of(settings, [](const Setting& setting) { return setting.on_device.has_value(); })) {
    fill(lane.batch, program);
    return runner.run(lane.batch);
  }
  for (std::size_t index = 0; index < settings.size(); ++index) {
    const Parameter& parameter = program.parameters()[index];
    runner.set(parameter, settings[index].values.empty() ? parameter.initial() : settings[index].values);
  }
  find_views(0);
  runner.run(input_views_, output_views_);
}

/// The runner says the same of views, and counts only its own items.
void Job::check_further_items() {
  for (int item = 1; !gives_lists_ && item < count_.value_or(1); ++item)
    about_item(true, item, [&] { add_targets(item); });
}

nb::list Job::run() {
  for (const std::shared_ptr<Program>& program : programs_) {
    if (count_ == 0) break;
    std::shared_ptr<Program::Lane> lane = program->take_lane(place_);
    const auto work = [&] { run_on(*lane, *program); };
    try {
      without_gil(work);
    } catch (const Error& error) {
      if (error.kind() == ErrorKind::invalid_argument) check_further_items();
      // A framework keeps the memory that its arrays have left, and the intermediates need some.
      if (error.kind() != ErrorKind::out_of_memory || place_.first == nullptr || lane->capture != 0) throw;
      place_.first->free_cached_memory();
      without_gil(work);
    }
    program->give_back(std::move(lane));
  }
  const std::size_t outputs = programs_.front()->outputs().size();
  nb::list results;
  for (std::size_t output = 0; output < outputs; ++output) {
    if (!gives_lists_) {
      results.append(targets_[output].finish());
      continue;
    }
    nb::list items;
    for (std::size_t index = output; index < targets_.size(); index += outputs) items.append(targets_[index].finish());
    results.append(items);
  }
  return results;
}

PlanReport Job::explain() {
  check_further_items();
  PlanReport report;
  without_gil([&] {
    Batch batch;
    fill(batch, *programs_.front());
    report = programs_.front()->pipeline().explain(batch);
  });
  return report;
}

}  // namespace texflow::python
