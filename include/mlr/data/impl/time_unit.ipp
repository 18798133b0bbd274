#pragma once

#include <string_view>

#include <mlr/core/attributes.hpp>
#include <mlr/core/config.hpp>
#include <mlr/core/error.hpp>
#include <mlr/core/scalar.hpp>
#include <mlr/core/text.hpp>
#include <mlr/data/time_unit.hpp>

namespace mlr::detail {

MLR_NOINLINE MLR_DECL void require_same_time_scale(std::string_view name, double time,
                                                   TimeUnit unit, double plain) {
  const auto infer_unit = [](double value) {
    return value > -3e6 && value < 3e6 ? TimeUnit::days : TimeUnit::seconds;
  };
  if (is_missing(time) || is_missing(plain)) return;
  if (infer_unit(plain) == unit || infer_unit(plain) == infer_unit(time)) return;
  throw_error<DataError>({"column ", Quoted{name}, " holds ", describe_time_unit(unit),
                          " in some rows, but others have plain numbers such as ",
                          format_general(plain), ", which are not ",
                          unit == TimeUnit::days ? "days" : "seconds",
                          " since 1970; give the column one unit throughout"});
}

}  // namespace mlr::detail
