// Filters by name, for bindings to other languages. Besides the stages of pipeline text, it has the filters that take
// several images or measure one, and keys may be parameters. Any thread may call these functions.
#pragma once

#include <map>
#include <texflow/catalog.hpp>
#include <texflow/graph.hpp>
#include <variant>

namespace texflow {

/// What a filter gives.
enum class FilterResult : std::uint8_t {
  image,
  value,  ///< As <texflow/statistics.hpp> describes it.
  table,  ///< Rows of numbers in one channel.
};

struct FilterKey : KeyInfo {
  bool takes_parameter = false;
};

struct FilterInfo {
  std::string name;
  std::string summary;
  std::vector<FilterKey> keys;
  bool takes_other_keys = false;  ///< As the parameters of a user's own stage.
  FilterResult result = FilterResult::image;
};

/// It lasts as long as the program.
TEXFLOW_API const std::vector<FilterInfo>& filter_catalog();

/// A key's value, written as in pipeline text, or a parameter.
using KeyValue = std::variant<std::string, Parameter>;

/// Values of pixels are in the pixels' own units, as in C++. Keys that are left out have their defaults.
TEXFLOW_API Filter filter_named(std::string_view name, const std::map<std::string, KeyValue>& keys = {});

}  // namespace texflow
