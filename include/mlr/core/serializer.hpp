#pragma once

#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace mlr::detail {

/// Converts plain data to bytes and back, for another process of the same program. A type that is
/// neither trivially copyable, a sequence nor a pair lists its members in an overload of
/// `serialize`.
class Serializer {
 public:
  template <class Value>
  static std::string to_bytes(Value& value) {
    Serializer archive;
    archive(value);
    return std::move(archive.output_);
  }

  /// `bytes` must come from `to_bytes` of the same type.
  template <class Value>
  static void from_bytes(std::string_view bytes, Value& value) {
    Serializer archive;
    archive.input_ = bytes.data();
    archive(value);
  }

  bool is_reading() const { return input_ != nullptr; }

  /// Reads or writes each of `values`.
  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

 private:
  template <class Value>
  void transfer(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      if (!is_reading()) {
        output_.append(reinterpret_cast<const char*>(&value), sizeof value);
        return;
      }
      std::memcpy(static_cast<void*>(&value), input_, sizeof value);
      input_ += sizeof value;
    } else if constexpr (requires { value.push_back(value.front()); }) {
      std::size_t size = value.size();
      transfer(size);
      value.resize(size);
      for (auto& element : value) transfer(element);
    } else if constexpr (requires { value.second; }) {
      (*this)(value.first, value.second);
    } else {
      serialize(*this, value);
    }
  }

  std::string output_;
  const char* input_ = nullptr;
};

}  // namespace mlr::detail
