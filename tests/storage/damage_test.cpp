#include <cstddef>
#include <random>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <mlr/json.hpp>

#include "support/batches.hpp"

namespace mlr::test {
namespace {

using SavedJson = nlohmann::json;

/// Removes the checksum, so that only the validation can reject an edit.
SavedJson parse_without_checksum(const std::string& text) {
  SavedJson document = SavedJson::parse(text);
  document.erase("checksum");
  return document;
}

void check_edit_rejected(const std::string& text, const char* pointer, const SavedJson& value,
                         std::string_view message) {
  SavedJson document = parse_without_checksum(text);
  document[SavedJson::json_pointer(pointer)] = value;
  const bool is_stream = parse_without_checksum(text)["kind"] == "stream";
  check_throws<DataError>(
      [&] {
        is_stream ? void(stream_from_json(document.dump())) : void(fit_from_json(document.dump()));
      },
      {message});
}

void collect_json_values(SavedJson& value, std::vector<SavedJson*>& values) {
  if (!value.is_structured()) return;
  for (SavedJson& part : value) {
    values.push_back(&part);
    collect_json_values(part, values);
  }
}

void mutate_saved(SavedJson& document, std::mt19937_64& random) {
  static const SavedJson edge_values = SavedJson::parse(
      R"-([0, 1, 2, 3, 200, -1, 0.5, 1e300, 5e-324, 9007199254740992, "NaN", "Inf", "", "C()",
           "label", "logical", "recode", "sum", [], {}, null, true, false])-");
  std::vector<SavedJson*> values;
  collect_json_values(document, values);
  SavedJson& value = *values[random() % values.size()];
  const auto choice = random() % 4;
  if (choice < 2 && value.is_structured() && !value.empty()) {
    const auto part = std::next(value.begin(), static_cast<int>(random() % value.size()));
    if (choice == 0 && value.is_array()) return value.push_back(SavedJson(*part));
    value.erase(part);
  } else if (choice < 2 && value.is_number_unsigned()) {
    value = value.get<std::size_t>() + 2 * choice - 1;
  } else {
    value = choice == 2 ? *values[random() % values.size()]
                        : edge_values[random() % edge_values.size()];
  }
}

/// A damaged file that loads may give any numbers, or an error of mlr's own.
template <std::invocable... Uses>
void call_ignoring_errors(Uses... uses) {
  const auto call = [](auto use) {
    try {
      use();
    } catch (const Error& error) {
      CHECK(*error.what() != '\0');
    }
  };
  (call(uses), ...);
}

void use_loaded_fit(const LinearFit& fit, const DataFrame& rows) {
  call_ignoring_errors([&] { fit.predict(rows, {.interval = Interval::prediction}); },
                       [&] { printed(fit.summary()); }, [&] { printed(fit.equation()); },
                       [&] { fit.interpret(); }, [&] { anova(fit); }, [&] { drop1(fit); },
                       [&] { lm_fit(fit, rows); }, [&] { to_json(fit); });
}

}  // namespace

TEST_CASE("a truncated, foreign, newer or deeply nested file is rejected") {
  const std::string text = to_json(lm("y ~ x", make_irregular_rows(30)));
  for (std::size_t length = 0; length + 1 < text.size(); length += 29) {
    check_throws<DataError>([&] { fit_from_json(text.substr(0, length)); }, {"truncated"});
  }
  check_throws<DataError>([] { fit_from_json("x,y\n1,2"); }, {"not valid JSON at byte 1"});
  check_throws<DataError>([] { fit_from_json("[1]"); }, {"not saved by mlr"});
  check_throws<DataError>([] { fit_from_json(std::string(1000, '[')); }, {"max_saved_nesting"});
  check_throws<DataError>([&] { stream_from_json(text); }, {"use load_fit"});
  check_throws<DataError>([&] { fit_from_json<float>(text); }, {"use load_fit<double>"});
  check_edit_rejected(text, "/version", 3, "format version 3");
}

TEST_CASE("the checksum detects a changed value, but not reformatting") {
  SavedJson document = SavedJson::parse(to_json(lm("y ~ x", make_irregular_rows(30))));
  CHECK(fit_from_json(document.dump(4)).nobs() == 26);
  document["solution"]["triangle"][1] = 0.25;
  check_throws<DataError>([&] { fit_from_json(document.dump()); }, {"checksum does not match"});
}

TEST_CASE("an inconsistent file is rejected with the path of the invalid field") {
  const DataFrame rows = make_irregular_rows(90);
  const std::string fit = to_json(lm(R"(y ~ poly(x, 2) + relevel(h, "west"))", rows));
  check_edit_rejected(fit, "/estimates/1", 7, "estimates[1] disagrees");
  check_edit_rejected(fit, "/coefficient_names/1", "x", "coefficient_names are not");
  check_edit_rejected(fit, "/options/method", "svd", "options.method must be one of");
  check_edit_rejected(fit, "/design/terms/0/0", 3, "design.terms[0][0] must be");
  check_edit_rejected(fit, "/design/variables/1/name", "C()", "design.variables[1].name");
  check_edit_rejected(fit, "/design/variables/1/steps/1/columns", 3, "variables[1].steps[1]");
  check_edit_rejected(fit, "/design/variables/2/steps/1/constants/0", 2, "could give a level");
  check_edit_rejected(fit, "/design/variables/2/steps/0/labels/2", "more", "has constants that");
  check_edit_rejected(fit, "/cross_products/scales/0", 3, "powers of two");
  check_edit_rejected(fit, "/solution/triangle", {1, 2}, "triangle has 2 entries, but needs 10");
  const std::string stream = to_json(StreamingLm("y ~ x + flag").add(rows));
  check_edit_rejected(stream, "/levels/2", {"TRUE"}, "levels[2]");
  check_edit_rejected(stream, "/rows_read", 50, "cross_products.rows");
  check_edit_rejected(stream, "/schema/columns/0/name", "z", "schema.columns");
}

TEST_CASE("a small file cannot describe an oversized design or an overly deep variable") {
  const std::string text = to_json(lm("y ~ g:h", make_irregular_rows(90)));
  SavedJson document = parse_without_checksum(text);
  for (const std::size_t v : {1U, 2U}) {
    document["design"]["variables"][v]["steps"][0]["labels"] = detail::make_numbered_labels(700);
  }
  check_throws<DataError>([&] { fit_from_json(document.dump()); }, {"more columns than the file"});
  SavedJson steps = parse_without_checksum(text)["design"]["variables"][0]["steps"];
  steps.insert(steps.end(), max_saved_step_depth,
               SavedJson{{"operation", "builtin"}, {"name", "abs"}, {"arguments", 1}});
  check_edit_rejected(text, "/design/variables/0/steps", steps, "max_saved_step_depth");
}

TEST_CASE("a mutated file is rejected, or else is safe to use") {
  const DataFrame rows = make_irregular_rows(400);
  const DataFrame new_rows = slice_rows(rows, 360, 400);
  const std::vector<SavedJson> files = {
      parse_without_checksum(
          to_json(lm("y ~ poly(x, z, degree = 2) + ns(t, 2) + I(x^3) + offset(k)", rows))),
      parse_without_checksum(
          to_json(lm(R"(y ~ interaction(h, flag) + cut(x, 2) + ifelse(k %in% 7, "a", h))", rows,
                     {.weights = "w", .cluster = "g", .subset = "x > -3"}))),
      parse_without_checksum(to_json(lm("y ~ I((t %% 130)^2) + factor(t %% 130)", rows))),
      parse_without_checksum(
          to_json(StreamingLm("y ~ x * flag + factor(k) + h", {.weights = "w"}).add(rows)))};
  std::mt19937_64 random(5);
  int loaded = 0;
  constexpr int trials = 400;
  for (int trial = 0; trial < trials; ++trial) {
    CAPTURE(trial);
    const std::size_t file_index = random() % files.size();
    SavedJson document = files[file_index];
    mutate_saved(document, random);
    std::string text = document.dump();
    if (trial % 8 == 0) text[random() % text.size()] = static_cast<char>(random());
    try {
      if (file_index + 1 < files.size()) {
        use_loaded_fit(fit_from_json(text), new_rows);
      } else {
        StreamingLm stream = stream_from_json(text);
        call_ignoring_errors([&] { use_loaded_fit(stream.fit(), new_rows); },
                             [&] { stream.add(new_rows).merge(stream_from_json(text)).fit(); });
      }
      ++loaded;
    } catch (const DataError& error) {
      check_contains(error.what(), {"cannot load"});
    }
  }
  CHECK(loaded > trials / 20);
  CHECK(loaded < trials / 2);
}

}  // namespace mlr::test
