#pragma once

#include <algorithm>
#include <list>

namespace texflow {

/// Keeps the values that were used last. They stay where they are in memory.
template <class Value>
class Recent {
 public:
  explicit Recent(std::size_t capacity) : capacity_(capacity) {}

  /// The latest that matches, which counts as a use. Null if none does.
  template <class Matches>
  Value* find(const Matches& matches) {
    const auto found = std::ranges::find_if(values_, matches);
    if (found == values_.end()) return nullptr;
    values_.splice(values_.begin(), values_, found);
    return &values_.front();
  }

  /// A place for a new value: one made from the arguments while there is room, and then the oldest, as it is.
  template <class... Arguments>
  Value& take(Arguments&&... arguments) {
    if (values_.size() < capacity_) return values_.emplace_front(std::forward<Arguments>(arguments)...);
    values_.splice(values_.begin(), values_, std::prev(values_.end()));
    return values_.front();
  }

 private:
  std::size_t capacity_;
  std::list<Value> values_;
};

}  // namespace texflow
