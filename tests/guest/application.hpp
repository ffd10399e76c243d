// Stands in for an application that owns its context, streams and memory, through the driver's own calls.
#pragma once

#include <functional>
#include <opencv2/core.hpp>
#include <texflow/device.hpp>

namespace texflow::test {

/// The application's pixels on its device, freed with the last copy.
struct Surface {
  View view;
  std::shared_ptr<void> memory;
};

/// A stream, destroyed with the last copy.
struct OwnStream {
  Stream stream;
  std::shared_ptr<void> handle;
};

class Application {
 public:
  virtual ~Application() = default;

  /// texflow, in the application's context.
  [[nodiscard]] virtual const Device& device() const = 0;
  /// The storage in which linear memory is read as a texture.
  [[nodiscard]] virtual Storage linear_texture() const = 0;

  /// It keeps no order with any other stream.
  virtual OwnStream create_stream() = 0;
  /// Nothing that is queued from now on runs until the result is destroyed.
  virtual std::shared_ptr<void> hold(const Stream& stream) = 0;

  /// Linear memory with packed rows.
  virtual Surface linear(const cv::Mat& pixels) = 0;
  /// An array or an image.
  virtual Surface tiled(const cv::Mat& pixels) = 0;
  /// The whole surface, whose work must be done.
  virtual cv::Mat read(const Surface& surface) = 0;
};

/// Each has a context that texflow did not make.
std::unique_ptr<Application> opencl_application(const Device& like);
std::unique_ptr<Application> cuda_application(const Device& like);

/// Calls `test` with an application on each of the test devices.
void each_application(const std::function<void(Application&)>& test);

/// Null if the test devices have none with this API.
Application* application_with(Api api);

}  // namespace texflow::test
