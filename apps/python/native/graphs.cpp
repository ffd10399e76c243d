// The catalogue, and what _tape.py builds a graph from.
#include <nanobind/stl/filesystem.h>

#include <texflow/filter_catalog.hpp>
#include <texflow/text.hpp>
#include <texflow/words.hpp>

#include "apps/python/native/binding.hpp"

namespace texflow::python {
namespace {

nb::list listed_filters() {
  constexpr std::array types{"boolean", "integer", "number", "numbers", "rows", "size",
                             "point",   "margin",  "choice", "text",    "path"};
  nb::list filters;
  for (const FilterInfo& filter : filter_catalog()) {
    nb::list keys;
    for (const FilterKey& key : filter.keys) {
      keys.append(nb::make_tuple(key.name, types.at(static_cast<std::size_t>(key.type)), key.choices, key.default_value,
                                 key.help, key.units != KeyUnits::plain, key.takes_parameter));
    }
    filters.append(
        nb::make_tuple(filter.name, filter.summary, keys, filter.takes_other_keys, static_cast<int>(filter.result)));
  }
  return filters;
}

/// Text is given as bytes, since a path need not be UTF-8.
Filter named_filter(const std::string& name, const nb::dict& keys) {
  std::map<std::string, KeyValue> values;
  for (const auto [key, value] : keys) {
    nb::bytes text;
    values.emplace(nb::cast<std::string>(key), nb::try_cast(value, text)
                                                   ? KeyValue(std::string(text.c_str(), text.size()))
                                                   : KeyValue(nb::cast<Parameter>(value)));
  }
  Filter filter;
  without_gil([&] { filter = filter_named(name, values); });
  return filter;
}

Filter script_filter(const std::string& text, const std::filesystem::path& directory, const std::string& alpha,
                     bool linear, bool mask, std::optional<double> no_data) {
  const auto meaning = naming([] { return "alpha: "; },
                              [&] { return static_cast<Alpha>(text::parse_choice(alpha, "apart|weighs|data")); });
  Filter filter;
  without_gil([&] {
    filter = Script(text, directory).filter({.alpha = meaning, .linear = linear, .mask = mask, .no_data = no_data});
  });
  return filter;
}

std::vector<Node> repeat_step(int count, std::vector<Node> carried, const nb::callable& step) {
  return repeat(count, std::move(carried),
                [&](const std::vector<Node>& nodes) { return nb::cast<std::vector<Node>>(step(nodes)); });
}

}  // namespace

void bind_graphs(nb::module_& module) {
  const nb::class_<Node> node(module, "Node");
  const nb::class_<Parameter> parameter(module, "Parameter");
  nb::class_<Filter>(module, "Filter")
      .def_prop_ro("input_count", &Filter::input_count)
      .def("times", &Filter::times)
      .def("then", [](const Filter& first, const Filter& second) { return first | second; })
      .def("apply", [](const Filter& filter, const std::vector<Node>& inputs) { return filter(inputs); });
  nb::class_<Graph>(module, "Graph")
      .def(nb::init<>())
      .def("output", &Graph::output)
      .def("parameter", [](Graph& graph, std::string name, std::vector<double> initial, double min, double max) {
        return graph.parameter(std::move(name), std::move(initial), {min, max});
      });
  module.def("catalog", listed_filters);
  module.def("named_filter", named_filter);
  module.def("script_filter", script_filter, nb::arg("text"), nb::arg("directory"), nb::arg("alpha"), nb::arg("linear"),
             nb::arg("mask"), nb::arg("no_data").none());
  module.def("repeat", repeat_step);
}

}  // namespace texflow::python
