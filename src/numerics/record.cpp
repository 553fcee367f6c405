#include "numerics/record.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/small_json.h"
#include "base/staged_output.h"

namespace ridge {
namespace {

using Json = nlohmann::ordered_json;

constexpr int kSchema = 1;

/// Names each field once, for both writing and reading.
template <class Record, class Visit>
void for_fields(Record& record, const Visit& visit) {
  using Type = std::remove_const_t<Record>;
  if constexpr (std::is_same_v<Type, Note>) {
    visit("code", record.code);
    visit("message", record.message);
  } else if constexpr (std::is_same_v<Type, ValidatedTensor>) {
    visit("role", record.role);
    visit("shape", record.shape);
    visit("format", record.format);
    visit("scale_format", record.scale_format);
    visit("granularity", record.granularity);
    visit("has_source", record.has_source);
  } else if constexpr (std::is_same_v<Type, ValidationCheck>) {
    visit("stage", record.stage);
    visit("tensor", record.tensor);
    visit("checked", record.checked);
    visit("failed", record.failed);
    visit("tolerance", record.tolerance);
    visit("finding", record.finding);
    visit("relative_error", record.relative_error);
    visit("relative_tolerance", record.relative_tolerance);
    visit("worst_share", record.worst_share);
  } else {
    visit("name", record.name);
    visit("arch", record.arch);
    visit("tensors", record.tensors);
    visit("accumulator", record.accumulator);
    visit("reduction", record.reduction);
    visit("checks", record.checks);
    visit("causes", record.causes);
    visit("notes", record.notes);
  }
}

/// Empty text and unset numbers are null.
template <class T>
Json written(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return value;
  } else if constexpr (std::is_same_v<T, NoteCode>) {
    return value.name();
  } else if constexpr (std::is_same_v<T, std::string>) {
    return value.empty() ? Json() : Json(value);
  } else if constexpr (requires { value.has_value(); }) {
    return value ? Json(*value) : Json();
  } else if constexpr (std::ranges::range<T>) {
    Json list = Json::array();
    for (const auto& item : value) list.push_back(written(item));
    return list;
  } else {
    Json object;
    for_fields(value, [&](const char* key, const auto& field) { object[key] = written(field); });
    return object;
  }
}

template <class T>
void read(const nlohmann::json& json, T& value) {
  if constexpr (std::is_same_v<T, size_t>) {
    value = json_count(json);
  } else if constexpr (std::is_arithmetic_v<T>) {
    json.get_to(value);
  } else if constexpr (std::is_same_v<T, NoteCode>) {
    value = NoteCode::named(json.get<std::string>());
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!json.is_null()) json.get_to(value);
  } else if constexpr (requires { value.has_value(); }) {
    if (!json.is_null()) read(json, value.emplace());
  } else if constexpr (std::ranges::range<T>) {
    for (const auto& item : json.get_ref<const nlohmann::json::array_t&>()) {
      read(item, value.emplace_back());
    }
  } else {
    for_fields(value, [&](const char* key, auto& field) { read(json.at(key), field); });
  }
}

Json record_json(const Validation& validation) {
  const ValidationCheck* failure = validation.failure();
  Json json = {{"schema", kSchema},
               {"passed", failure == nullptr},
               {"undecided", validation.is_undecided()},
               {"stage", failure == nullptr ? Json() : Json(failure->stage)},
               {"cause", written(validation.cause())}};
  json.update(written(validation));
  return json;
}

std::string text_of(const Json& json, int indent) {
  return json.dump(indent, ' ', true, Json::error_handler_t::replace);
}

bool supersedes(const Validation& newer, const Validation& older) {
  const auto is_covered = [&](const ValidatedTensor& old) {
    return old.shape.empty() || std::ranges::any_of(newer.tensors, [&](const auto& tensor) {
             return tensor.role == old.role && !tensor.shape.empty() &&
                    tensor.has_source >= old.has_source;
           });
  };
  return newer.name == older.name && std::ranges::all_of(older.tensors, is_covered);
}

}  // namespace

std::string validation_json(const Validation& validation) {
  return text_of(record_json(validation), -1);
}

std::vector<Validation> read_validations(const fs::path& workload) {
  const fs::path path = workload / kValidationFile;
  std::vector<Validation> validations;
  if (!fs::exists(path)) return validations;
  const std::string text = read_file(path);
  try {
    const auto json = nlohmann::json::parse(small_json(text, path.native()));
    if (json.at("schema") == kSchema) read(json.at("records"), validations);
  } catch (const std::exception&) {
    validations.clear();
  }
  const auto has_checks = [](const Validation& one) { return !one.checks.empty(); };
  if (validations.empty() || !std::ranges::all_of(validations, has_checks)) {
    throw InputError("{} is damaged, or of a newer Ridge; delete it and validate again",
                     path.native());
  }
  return validations;
}

void store_validation(const fs::path& workload, const Validation& validation) {
  // Of two validations at once, the later would otherwise store the records without the earlier's.
  const Descriptor lock(open(workload.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(lock.number(), LOCK_EX);
  Json records = Json::array();
  for (const Validation& older : read_validations(workload)) {
    if (!supersedes(validation, older)) records.push_back(record_json(older));
  }
  records.push_back(record_json(validation));
  StagedOutput output(workload / kValidationFile);
  write_file(output.path(), text_of({{"schema", kSchema}, {"records", records}}, 2) + '\n');
  output.commit();
}

}  // namespace ridge
