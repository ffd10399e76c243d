// The bounded cache of runners behind OpenCV's stateless functions.
#pragma once

#include <texflow/graph.hpp>

#include "filters/opencv/array_runner.hpp"
#include "runtime/core/report.hpp"

namespace texflow::ocv {

/// The bytes of everything that a filter depends on.
class Key {
 public:
  template <class... Parts>
  explicit Key(std::string_view function, const Parts&... parts) : bytes_(function) {
    (add(parts), ...);
  }

  template <class Plain>
  void add(const Plain& part) {
    bytes_.append(reinterpret_cast<const char*>(&part), sizeof part);
  }
  void add(const cv::Mat_<double>& matrix);

  friend bool operator==(const Key&, const Key&) = default;

 private:
  std::string bytes_;
};

/// Runs the filter that `make` gives, which is asked only if the cache has none for this key, site and these types.
void run_filter(Key key, const Arrays& arrays, const std::function<Filter()>& make);
/// The same for a filter with a parameter, so that new `values` need no new pipeline.
void run_filter(Key key, const Arrays& arrays, const std::vector<double>& values,
                const std::function<Filter(const Numbers&)>& make);

/// Does the work of one of OpenCV's functions, whose name begins any error.
template <class Work>
void as_function(std::string_view name, Work work) {
  try {
    work(name);
  } catch (const Error& error) {
    fail(error.kind(), "{}: {}", name, error.what());
  }
}

}  // namespace texflow::ocv
