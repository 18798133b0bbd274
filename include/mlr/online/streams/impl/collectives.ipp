#pragma once

#include <algorithm>
#include <cstddef>
#include <exception>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <mlr/core/error.hpp>
#include <mlr/core/serializer.hpp>
#include <mlr/core/text.hpp>
#include <mlr/online/streams/collectives.hpp>

namespace mlr::detail {

/// Bytes that are equal if and only if the values are.
template <class Value>
std::string encode_value(Value value) {
  return Serializer::to_bytes(value);
}

/// The object representation of an optional includes padding.
template <class Value>
std::string encode_value(const std::optional<Value>& value) {
  return encode_value(value.has_value()) + (value ? encode_value(*value) : "");
}

// The structured bindings below stop compiling if LmOptions or Contrast gains a field.

MLR_DECL std::string encode_contrasts(
    const std::vector<std::pair<std::string, Contrast>>& contrasts) {
  std::string bytes;
  const auto append = [&](const auto&... values) { ((bytes += encode_value(values)), ...); };
  for (const auto& [variable, contrast] : contrasts) {
    const auto& [kind, baseline, matrix, names, how_many, numbered] = contrast;
    append(variable, kind, baseline, matrix.rows(),
           std::vector(matrix.data(), matrix.data() + matrix.size()), names, how_many, numbered);
  }
  return bytes;
}

MLR_DECL void require_same_arguments(const Communicator& processes, int scalar_digits,
                                     const std::string& formula,
                                     std::vector<std::string> function_names,
                                     const LmOptions& options) {
  // Results do not depend on `threads`, so each rank chooses its own.
  const auto& [weights, covariance, cluster, method, threads, second_cluster, lag, subset,
               missing_rows, contrasts, tolerance, instruction_set] = options;
  std::ranges::sort(function_names);
  const std::vector<std::pair<const char*, std::string>> arguments = {
      {"the scalar type", encode_value(scalar_digits)},
      {"the formula", formula},
      {"the formula's defined functions", encode_value(function_names)},
      {"weights", weights},
      {"covariance", encode_value(covariance)},
      {"cluster", cluster},
      {"method", encode_value(method)},
      {"second_cluster", second_cluster},
      {"lag", encode_value(lag)},
      {"subset", subset},
      {"missing", encode_value(missing_rows)},
      {"contrasts", encode_contrasts(contrasts)},
      {"tolerance", encode_value(tolerance)},
      {"instruction_set", encode_value(instruction_set)}};
  std::vector<std::string> local;
  local.reserve(arguments.size());
  for (const auto& [name, value] : arguments) local.push_back(value);
  std::vector<std::string> expected;
  std::size_t sender = 0;
  processes.all_gather(std::move(local), [&](const std::vector<std::string>& values) {
    if (sender == 0) expected = values;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (values.at(i) == expected.at(i)) continue;
      throw_error<FitError>({"the ranks were given different formulas or options: ranks 0 and ",
                             sender, " differ in ", arguments[i].first});
    }
    ++sender;
  });
}

MLR_DECL void Collectives::connect(Communicator& processes) {
  processes = {static_cast<std::size_t>(rank), static_cast<std::size_t>(size),
               std::bind_front(&Collectives::all_gather, this)};
}

MLR_DECL void Collectives::all_gather(const std::string& local,
                                      FunctionRef<void(std::string_view)> visit) {
  for (int root = 0; root < size; ++root) {
    std::size_t length = local.size();
    synchronize_errors();
    broadcast(&length, sizeof length, root);
    std::string bytes = root == rank ? local : std::string(length, '\0');
    synchronize_errors();  // The allocation may have failed.
    broadcast_bytes(bytes, root);
    visit(bytes);
  }
}

MLR_DECL void Collectives::run_synchronized(FunctionRef<void()> action) {
  try {
    action();
  } catch (...) {
    if (is_aborted_) throw;
    try {
      throw;
    } catch (const FormulaError& error) {
      synchronize_errors(ErrorType::formula, error.what());
    } catch (const DataError& error) {
      synchronize_errors(ErrorType::data, error.what());
    } catch (const std::exception& error) {
      synchronize_errors(ErrorType::fit, error.what());
    } catch (...) {
      synchronize_errors(ErrorType::fit, "a function of the formula threw an exception");
    }
  }
  synchronize_errors();
}

MLR_DECL void Collectives::check_status(int status) {
  if (status == 0) return;
  is_aborted_ = true;
  throw_error<FitError>({"MPI failed with the error code ", std::to_string(status)});
}

MLR_DECL void Collectives::broadcast_bytes(std::string& bytes, int root) {
  constexpr std::size_t max_message_bytes = std::size_t{1} << 30;
  for (std::size_t offset = 0; offset < bytes.size(); offset += max_message_bytes) {
    const auto count = static_cast<int>((std::min)(max_message_bytes, bytes.size() - offset));
    broadcast(bytes.data() + offset, count, root);
  }
}

MLR_DECL void Collectives::synchronize_errors(ErrorType type, const std::string& message) {
  const int root = all_reduce_min(type == ErrorType::none ? size : rank);
  if (root == size) return;
  is_aborted_ = true;
  ErrorType root_type = type;
  std::size_t length = message.size();
  broadcast(&root_type, sizeof root_type, root);
  broadcast(&length, sizeof length, root);
  std::string text = message;
  text.resize(length);
  broadcast_bytes(text, root);
  if (all_reduce_min(type == root_type && text == message ? 1 : 0) == 0)
    text = concat({"on rank ", static_cast<std::size_t>(root), ": ", text});
  if (root_type == ErrorType::formula) throw FormulaError(text);
  if (root_type == ErrorType::data) throw DataError(text);
  throw FitError(text);
}

}  // namespace mlr::detail
