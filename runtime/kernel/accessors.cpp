#include "runtime/kernel/accessors.hpp"

#include <algorithm>

#include "runtime/core/errors.hpp"
#include "runtime/core/numbers.hpp"
#include "runtime/kernel/dialect/embedded.hpp"

namespace texflow::kernel {
namespace {

std::string value_prefix(int term) { return fmt::format("v{}_", term); }

int word_count(int samples, Format format) { return samples * sample_bytes(depth_of(format)) / 4; }

std::vector<double> border_pixel(const std::vector<double>& given, Format format) {
  std::vector<double> pixel(4);
  for (std::size_t c = 0; c < static_cast<std::size_t>(channels_of(format)); ++c) {
    pixel[c] = saturate(given.size() == 1 ? given[0] : c < given.size() ? given[c] : 0, depth_of(format));
  }
  return pixel;
}

}  // namespace

void AccessorWriter::write(const Candidate& candidate) {
  const Variant& variant = candidate.variant;
  const int last = static_cast<int>(fusion_.terms.size()) - 1;
  const std::vector<int> spine = candidate.general ? std::vector{last} : fusion_.spine;
  const std::vector<int> inputs = candidate.general ? std::vector{last} : fusion_.terms[spine.front()].inputs;
  text_.define("THREADS", variant.threads);

  // A texture's filtering is fixed when it is bound, so it is settled before any read of it is written.
  std::vector<Code> functions(fusion_.terms.size());
  std::set<int> sampled;
  for (int term = 0; term <= last; ++term) {
    const Term& current = fusion_.terms[term];
    if (!current.stage) continue;
    const bool replaced = !candidate.general && term == spine.front();
    functions[term] = replaced ? variant.code : current.stage->function(fusion_.situation(term, device_));
    for (std::size_t port = 0; port < functions[term].ports.size(); ++port) {
      if (functions[term].ports[port].samples) sampled.insert(current.inputs.at(port));
    }
  }

  for (int term = 0, image = 0; term <= last; ++term) {
    describe_value(value_prefix(term), term);
    const auto on_spine = candidate.general ? spine.end() : std::find(spine.begin(), spine.end(), term);
    if (!fusion_.terms[term].stage) {
      const bool texture = storages_[image] != Storage::buffer;
      if (texture && sampled.contains(term) && fusion_.terms[term].traits.can_interpolate) filtered_.insert(term);
      write_stored_read(term, image++);
    } else if (on_spine != spine.begin()) {
      write_stage(term, functions[term], on_spine == spine.end() ? -1 : on_spine[-1]);
    }
  }

  const std::string sink = write_sink(spine, variant.span);
  text_.define("k_ROWS", static_cast<int>(variant.rows));
  text_.include(embedded::output, "k_", sink);
  write_code("k_", variant.code, inputs, spine.front());
}

void AccessorWriter::describe_value(const std::string& prefix, int term) {
  const Term& value = fusion_.terms[term];
  text_.append(
      fmt::format("\n// ---- {}: {}\n", prefix, value.stage ? identifier(value.stage->name()) : "stored image"));
  text_.define(prefix + "DEPTH", capitals(to_string(depth_of(value.format))));
  text_.define(prefix + "CHANNELS", channels_of(value.format));
  const auto index = std::ranges::find(size_ids_, value.size_id) - size_ids_.begin();
  if (index == std::ssize(size_ids_)) size_ids_.push_back(value.size_id);
  text_.define(prefix + "WIDTH", fmt::format("SIZE({}).width", index));
  text_.define(prefix + "HEIGHT", fmt::format("SIZE({}).height", index));
}

void AccessorWriter::describe_memory(const std::string& prefix, int image, const ImageTraits& traits, bool texture) {
  text_.define(prefix + "MEMORY", texture ? fmt::format("TEXTURE_OF({})", image) : fmt::format("image{}", image));
  text_.define(prefix + "PLACE", fmt::format("(args->places[{}])", image));
  text_.define(prefix + "ALIGNMENT", traits.alignment);
  text_.define(prefix + "PLANAR", static_cast<int>(traits.planar));
  text_.define(prefix + "NORMALIZED", static_cast<int>(traits.normalized));
}

void AccessorWriter::write_stored_read(int term, int image) {
  const std::string prefix = value_prefix(term);
  const ImageTraits& traits = fusion_.terms[term].traits;
  const Storage storage = storages_[image];
  describe_memory(prefix, image, traits, storage != Storage::buffer);
  text_.define(prefix + "FILTERED", static_cast<int>(is_filtered(term)));
  text_.define(prefix + "TEXEL_ROW", static_cast<int>(storage == Storage::texel));
  text_.define(prefix + "FLAT", static_cast<int>(storage == Storage::buffer && !traits.planar));
  text_.include(storage == Storage::buffer ? embedded::read_buffer : embedded::read_texture, prefix);
}

/// `pushed_input` is the term whose pixels are handed to this stage as they are written, or -1 if it is read.
void AccessorWriter::write_stage(int term, const Code& code, int pushed_input) {
  const std::string prefix = value_prefix(term);
  const Term& current = fusion_.terms[term];
  const bool pointwise = current.stage->kind() == Stage::Kind::pointwise;
  if (!pointwise && pushed_input >= 0) text_.include(embedded::read_nothing, value_prefix(pushed_input));
  write_code(prefix, code, current.inputs, term);
  if (pushed_input >= 0) return;

  std::string reads;
  for (const int input : current.images())
    reads += pointwise ? fmt::format(", {}read(CONTEXT, x, y)", value_prefix(input)) : "";
  text_.define(prefix + "EVALUATE", fmt::format("{}pixel(CONTEXT, x, y{})", prefix, reads));
  text_.include(embedded::read_stage, prefix);
}

/// Defines how a pointwise stage gets a span of each input, and pixel `i` from them.
void AccessorWriter::write_pointwise_inputs(const std::string& prefix, int term, int pixels, int pushed_input,
                                            bool aligned) {
  std::string loads;
  std::string pixel_arguments;
  for (int count = 0; const int input : fusion_.terms[term].images()) {
    const std::string value = value_prefix(input);
    const std::string words = input == pushed_input ? "words" : fmt::format("input{}", count++);
    pixel_arguments += fmt::format(", unpack_pixel({0}DEPTH, {0}CHANNELS, {1}, i)", value, words);
    if (input == pushed_input) continue;
    const std::string loader = write_loader(input, pixels * channels_of(fusion_.terms[input].format), aligned);
    loads += fmt::format("uint {0}[{1}WORDS]; {1}load(CONTEXT, x * {2}CHANNELS, y, {0}); ", words, loader, value);
  }
  text_.define(prefix + "LOAD_INPUTS", loads);
  text_.define(prefix + "INPUTS", "x + i, y" + pixel_arguments);
}

std::string AccessorWriter::write_loader(int term, int span, bool aligned) {
  const Term& current = fusion_.terms[term];
  const std::string value = value_prefix(term);
  std::string prefix = fmt::format("{}span{}{}_", value, span, aligned ? "" : "u");
  if (!loaders_.insert(prefix).second) return prefix;

  const Source* source = &embedded::load_pixels;
  if (!current.stage) {
    const auto reads = fusion_.reads();
    const Storage storage = storages_[std::find(reads.begin(), reads.end(), term) - reads.begin()];
    if (!current.traits.planar) source = storage == Storage::buffer ? &embedded::load_buffer : &embedded::load_texture;
    // Four-byte pixels stay on words wherever a shift puts them.
    const int shifted = pixel_bytes(current.format) % 4 == 0 ? 4 : 1;
    text_.define(prefix + "ALIGNMENT", std::min(current.traits.alignment, aligned ? 16 : shifted));
  } else if (current.stage->kind() == Stage::Kind::pointwise) {
    write_pointwise_inputs(prefix, term, span / channels_of(current.format), -1, aligned);
    source = &embedded::load_pointwise;
  } else if (current.stage->map_helpers().shift) {
    text_.define(prefix + "LOAD_SHIFTED", write_loader(current.inputs.front(), span, false) + "load");
    text_.define(prefix + "SHIFTED_CHANNELS", channels_of(fusion_.terms[current.inputs.front()].format));
  }
  text_.define(prefix + "SPAN", span);
  text_.define(prefix + "WORDS", word_count(span, current.format));
  text_.include(*source, prefix, value);
  return prefix;
}

/// The sink for term 3 is `v3_to_`. It takes that term's pixels and passes them down the rest of the spine.
std::string AccessorWriter::write_sink(std::span<const int> spine, int span) {
  const Term& current = fusion_.terms[spine.front()];
  const std::string value = value_prefix(spine.front());
  std::string prefix = value + "to_";
  text_.define(prefix + "SPAN", span);
  text_.define(prefix + "WORDS", word_count(span, current.format));
  text_.define(prefix + "DEPTH", value + "DEPTH");
  text_.define(prefix + "CHANNELS", value + "CHANNELS");
  text_.define(prefix + "WIDTH", value + "WIDTH");
  if (spine.size() == 1) {
    const bool tiled = backend::is_tiled(storages_.back());
    describe_memory(prefix, static_cast<int>(storages_.size()) - 1, fusion_.written, tiled);
    text_.define(prefix + "FLAT", static_cast<int>(!tiled && !fusion_.written.planar));
    text_.include(tiled ? embedded::write_texture : embedded::write_buffer, prefix);
    return prefix;
  }

  const Term& next = fusion_.terms[spine[1]];
  const bool pointwise = next.stage->kind() == Stage::Kind::pointwise;
  const int pixels = pointwise ? span / channels_of(current.format) : 0;
  const std::string rest = write_sink(spine.subspan(1), pixels * channels_of(next.format));
  text_.define(prefix + "STAGE", value_prefix(spine[1]) + (pointwise ? "pixel" : "place"));
  if (pointwise) {
    std::string reads;
    for (const int input : next.images())
      reads += input == spine.front() ? ", value" : fmt::format(", {}read(CONTEXT, x, y)", value_prefix(input));
    text_.define(prefix + "READ_INPUTS", "x, y" + reads);
    if (span > 0) write_pointwise_inputs(prefix, spine[1], pixels, spine.front(), true);
  }
  text_.define(prefix + "POINTWISE", static_cast<int>(pointwise));
  text_.define(prefix + "SIDE_INPUTS",
               std::ranges::count_if(next.images(), [&](int input) { return input != spine.front(); }));
  text_.include(embedded::write_stage, prefix, rest);
  return prefix;
}

void AccessorWriter::write_port(const std::string& prefix, const Port& port, int input) {
  const Term& source = fusion_.terms[input];
  const std::string value = value_prefix(input);
  const Margin margin = port.reads_margin ? source.traits.margin : Margin{};
  text_.define(prefix + "BORDER", "BORDER_" + capitals(to_string(port.border)));
  if (margin == Margin{}) {
    for (const char* side : {"LEFT", "TOP", "RIGHT", "BOTTOM"}) text_.define(prefix + side, 0);
  }
  arguments_.push_back({prefix, [port, margin, format = source.format](Arguments& arguments) {
                          if (port.border == Border::constant) {
                            arguments.set_array("fill", border_pixel(arguments.values(port.border_value), format));
                          }
                          if (margin == Margin{}) return;
                          arguments.set_int("LEFT", margin.left);
                          arguments.set_int("TOP", margin.top);
                          arguments.set_int("RIGHT", margin.right);
                          arguments.set_int("BOTTOM", margin.bottom);
                        }});
  text_.include(embedded::port, prefix, value);
  if (port.samples) text_.include(embedded::port_sample, prefix, value);
  if (port.averages) use_helper(embedded::footprint);
  if (port.averages && port.samples) {
    text_.define(prefix + "REPRODUCIBLE", static_cast<int>(fusion_.conditions.reproducible));
    text_.include(embedded::port_average, prefix, value);
  }
  if (port.bits) text_.include(embedded::port_bits, prefix, value);
  if (port.rows) text_.include(embedded::port_row, prefix, value);
  if (port.span == 0) return;

  text_.define(prefix + "load", write_loader(input, port.span, true) + "load");
  text_.define(prefix + "SPAN", port.span);
  text_.define(prefix + "WORDS", word_count(port.span, source.format));
  text_.include(embedded::port_copy, prefix, value);
  if (port.tile.rows == 0) return;
  text_.define(prefix + "SAMPLES", port.tile.samples);
  text_.define(prefix + "ROWS", port.tile.rows);
  text_.define(prefix + "PITCH", port.tile.pitch);
  text_.define(prefix + "REACH", port.reach);
  text_.include(embedded::port_tile, prefix, value);
}

void AccessorWriter::write_code(const std::string& prefix, const Code& code, std::span<const int> inputs, int result) {
  const bool takes_pixels = prefix != "k_" && fusion_.terms[result].stage->kind() == Stage::Kind::pointwise;
  const std::size_t first_port = takes_pixels ? fusion_.terms[result].images().size() : 0;
  for (std::size_t index = first_port; index < inputs.size(); ++index) {
    write_port(prefix + code.ports.at(index).name + '_', code.ports[index], inputs[index]);
  }

  const auto name_value = [this](const std::string& name, int term) {
    for (const char* field : {"WIDTH", "HEIGHT", "DEPTH", "CHANNELS"}) {
      text_.define_in_scope(capitals(name) + '_' + field, value_prefix(term) + field);
    }
  };
  name_value("dst", result);
  for (std::size_t index = 0; index < std::min(inputs.size(), code.ports.size()); ++index) {
    const Port& port = code.ports[index];
    name_value(port.name, inputs[index]);
    if (index < first_port) continue;
    const auto name_call = [&](const char* call, const char* parameters) {
      text_.define_in_scope(fmt::format("{}_{}({})", port.name, call, parameters),
                            fmt::format("{}{}_{}(CONTEXT, {})", prefix, port.name, call, parameters));
    };
    name_call("read", "x, y");
    name_call("at", "x, y");
    name_call("column_index", "x");
    name_call("row_index", "y");
    if (port.raw) text_.define_in_scope(port.name + "_row(y)", value_prefix(inputs[index]) + "row(CONTEXT, y)");
    if (port.samples) name_call("sample", "x, y");
    if (port.samples) name_call("sample_inside", "x, y");
    if (port.averages && port.samples) {
      name_call("average", "grid");
      name_call("average_inside", "grid, centres, count, means");
      name_call("holds", "grid");
    }
    if (port.bits) name_call("read_bits", "x, y, bits");
    if (port.rows) {
      name_call("load_row", "row, x, count, y");
      name_call("load_bytes", "row, x, count, y");
      name_call("read_loosely", "x, y");
      name_call("prefetch", "s, y");
    }
    if (port.tile.rows > 0) name_call("load_tile", "tile, s, y");
    if (port.tile.rows > 0) name_call("start_tile", "tile, s, y");
    if (port.tile.rows > 0) text_.define_in_scope(capitals(port.name) + "_PITCH", port.tile.pitch);
    if (port.span > 0) name_call("load", "s, y, words");
    if (port.span > 0) name_call("load_inner", "s, y, words");
    if (port.span > 0) name_call("copy", "s, y, to");
    if (port.span > 0) name_call("copy_rows", "s, top, bottom, step, to, pitch");
    if (port.span > 0) text_.define_in_scope(capitals(port.name) + "_SPAN", port.span);
    if (port.span > 0)
      text_.define_in_scope(capitals(port.name) + "_WORDS", word_count(port.span, fusion_.terms[inputs[index]].format));
  }
  for (const auto& [name, number] : code.defines) text_.define_in_scope(name, number);

  for (const Source& part : code.parts) text_.include(part, prefix);
  text_.include(code.source, prefix);
  text_.end_scope();

  std::vector size_ids{fusion_.terms[result].size_id};
  for (const int input : inputs) size_ids.push_back(fusion_.terms[input].size_id);
  if (code.arguments) arguments_.push_back({prefix, code.arguments, size_ids});
  if (code.setup) setups_.emplace_back(*code.setup, ArgumentSource{prefix, code.setup->arguments, size_ids});
  for (const Source& helper : code.uses) use_helper(helper);
}

void AccessorWriter::use_helper(const Source& helper) {
  const auto same = [&](const Source& other) { return other.path == helper.path; };
  if (std::none_of(helpers_.begin(), helpers_.end(), same)) helpers_.push_back(helper);
}

}  // namespace texflow::kernel
