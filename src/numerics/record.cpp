#include "numerics/record.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "base/error.h"
#include "base/io/descriptor.h"
#include "base/io/staged_output.h"
#include "base/json.h"
#include "report/description/json_writer.h"

namespace ridge::numerics {
namespace {

/// The content of kValidationFile.
struct ValidationFile {
  int schema = kJsonSchema;
  std::vector<Validation> records;
};
RIDGE_DESCRIBE(ValidationFile, schema, records);

/// Reads back the described data members of what JsonWriter wrote. Throws if one is amiss.
template <class T>
void read_described(const json::value& stored, T& value) {
  if constexpr (std::is_same_v<T, NoteCode>) {
    value = NoteCode::named(stored.as_string());
  } else if constexpr (std::is_same_v<T, std::string>) {
    if (!stored.is_null()) value = stored.as_string();
  } else if constexpr (Indirect<T>) {
    if (!stored.is_null()) read_described(stored, value.emplace());
  } else if constexpr (Described<T>) {
    for_each_field<T>([&]<class Field>(const Field& field) {
      if constexpr (Field::kIsData) read_described(stored.at(field.name), value.*field.member);
    });
  } else if constexpr (std::ranges::range<T>) {
    for (const json::value& item : stored.as_array()) read_described(item, value.emplace_back());
  } else {
    value = json::value_to<T>(stored);
  }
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

std::vector<Validation> read_validations(const fs::path& workload) {
  const fs::path path = workload / collect::kValidationFile;
  if (!fs::exists(path)) return {};
  const std::string text = read_file(path);
  ValidationFile file;
  try {
    read_described(parse_json(text, path.native()), file);
  } catch (const std::exception&) {
    file.records.clear();
  }
  const auto has_checks = [](const Validation& one) { return !one.checks.empty(); };
  if (file.schema != kJsonSchema || file.records.empty() ||
      !std::ranges::all_of(file.records, has_checks)) {
    throw InputError("{} is damaged, or of a newer Ridge; delete it and validate again",
                     path.native());
  }
  return std::move(file.records);
}

void store_validation(const fs::path& workload, const Validation& validation) {
  // Of two validations at once, the later would otherwise store the records without the earlier's.
  const Descriptor lock(open(workload.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  flock(lock.number(), LOCK_EX);
  ValidationFile file{.records = read_validations(workload)};
  std::erase_if(file.records,
                [&](const Validation& older) { return supersedes(validation, older); });
  file.records.push_back(validation);
  StagedOutput output(workload / collect::kValidationFile);
  write_file(output.path(), to_json(file) + '\n');
  output.commit();
}

}  // namespace ridge::numerics
