#pragma once

#include <memory>

namespace texflow::io {

/// For `std::unique_ptr`s of C libraries' objects.
template <auto destroy>
struct Destroyer {
  template <class Object>
  void operator()(Object* object) const {
    destroy(object);
  }
};
template <class Object, auto destroy>
using Owned = std::unique_ptr<Object, Destroyer<destroy>>;

}  // namespace texflow::io
