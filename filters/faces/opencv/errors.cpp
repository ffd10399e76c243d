#include "filters/faces/opencv/errors.hpp"

#include <cxxabi.h>

#include <opencv2/core.hpp>
#include <typeinfo>

#include "runtime/core/errors.hpp"

namespace texflow::ocv {
namespace {

int status_of(ErrorKind kind) {
  switch (kind) {
    case ErrorKind::invalid_argument: return cv::Error::StsBadArg;
    case ErrorKind::unsupported: return cv::Error::StsNotImplemented;
    case ErrorKind::limit: return cv::Error::StsOutOfRange;
    case ErrorKind::out_of_memory: return cv::Error::StsNoMem;
    default: return cv::Error::GpuApiCallError;
  }
}

struct CallError final : Error, cv::Exception {
  CallError(std::string_view function, const Error& error)
      : Error(error.kind(), fmt::format("{}: {}", function, error.what())),
        cv::Exception(status_of(error.kind()), error.what(), std::string(function), "", 0) {
    msg = Error::what();
  }
};

/// Both bases derive from `std::exception`, and C++ lets no handler catch a base that is there twice. So the error is
/// thrown with a description of its own, which offers a handler one base and then the other. libstdc++ throws its
/// `ios_base::failure` in the same way.
struct CallErrorType final : std::type_info {
  CallErrorType() : std::type_info(typeid(CallError).name()) {}

  bool __do_upcast(const abi::__class_type_info* wanted, void** object) const override {
    auto* error = static_cast<CallError*>(*object);
    return offer<Error>(error, wanted, object) || offer<cv::Exception>(error, wanted, object);
  }

  template <class Base>
  static bool offer(Base* base, const abi::__class_type_info* wanted, void** object) {
    *object = base;
    return typeid(Base).__do_upcast(wanted, object);
  }
};

}  // namespace

void throw_from(std::string_view function, const Error& error) {
  static auto* type = new CallErrorType;  // An error may be thrown while static objects are destroyed.
  CallError made(function, error);
  auto* thrown = new (abi::__cxa_allocate_exception(sizeof(CallError))) CallError(std::move(made));
  abi::__cxa_throw(thrown, type, [](void* object) { static_cast<CallError*>(object)->~CallError(); });
}

}  // namespace texflow::ocv
