#include "catalog/catalog.h"

#include <algorithm>
#include <regex>

#include "base/error.h"
#include "base/ranges.h"
#include "catalog/loader.h"

namespace ridge::inline catalog {
namespace {

bool matches(const std::string& pattern, const std::string& arch) {
  constexpr size_t kLongestArch = 32;
  return !pattern.empty() && arch.size() <= kLongestArch &&
         std::regex_match(arch, std::regex(pattern));
}

/// Gives nothing if no model has this name.
std::string architecture_of_model(const Definitions& definitions, std::string_view typed) {
  const std::string name = to_upper(typed);
  const auto is_meant = [&](const Model& model) {
    return to_upper(model.name) == name || contains(model.aliases, name);
  };
  for (const Family& family : definitions.families) {
    if (std::ranges::none_of(family.models, is_meant)) continue;
    if (family.architectures.size() == 1) return family.architectures.front();
    throw UsageError("name the architecture of the {}, which is {}", name,
                     join(family.architectures, " or "));
  }
  return "";
}

}  // namespace

Catalog::Catalog(const std::vector<fs::path>& user_files, Ids ids)
    : definitions_(load_builtin_definitions()), ids_(ids) {
  for (const fs::path& file : user_files) load_user_definitions(file, definitions_);
  check_family_names();
}

void Catalog::check_family_names() const {
  const auto check = [&](const std::string& source, const std::string& family) {
    if (!family.empty() && !contains(definitions_.families, family, &Family::name)) {
      throw InputError("{}: there is no family {}", source, family);
    }
  };
  const auto check_filter = [&](const std::string& source, const FamilyFilter& filter) {
    for (const auto& family : filter.only) check(source, family);
    for (const auto& family : filter.except) check(source, family);
  };
  const auto check_texts = [&](const std::string& source,
                               std::initializer_list<const ByFamily*> fields) {
    for (const ByFamily* texts : fields) {
      for (const auto& entry : *texts) check(source, entry.first);
    }
  };
  for (const Family& family : definitions_.families) check(family.name, family.extends);
  for (const MetricDefinition& metric : definitions_.metrics) {
    check_texts(metric.source, {&metric.name, &metric.about, &metric.caveat, &metric.formula,
                                &metric.peak, &metric.ceiling});
  }
  for (const PanelDefinition& panel : definitions_.panels) {
    check_texts(panel.source, {&panel.title});
    for (const TableDefinition& table : panel.tables) {
      check_filter(panel.source, table.families);
      check_texts(panel.source, {&table.title});
      for (const RowDefinition& row : table.rows) {
        check_filter(panel.source, row.families);
        check_texts(panel.source, {&row.name});
      }
    }
  }
  for (const RuleDefinition& rule : definitions_.rules.rules) {
    check_texts(rule.source,
                {&rule.title, &rule.summary, &rule.evidence, &rule.remedy, &rule.check});
  }
}

std::vector<const Family*> Catalog::lineage_of(const Family& family) const {
  std::vector<const Family*> lineage = {&family};
  while (!lineage.back()->extends.empty()) {
    lineage.push_back(
        &*std::ranges::find(definitions_.families, lineage.back()->extends, &Family::name));
  }
  return lineage;
}

std::vector<const Family*> Catalog::find_lineage(const std::string& arch) const {
  for (const Family& family : definitions_.families) {
    if (contains(family.architectures, arch)) return lineage_of(family);
  }
  std::vector<const Family*> deepest;
  for (const Family& family : definitions_.families) {
    if (!matches(family.pattern, arch)) continue;
    if (auto lineage = lineage_of(family); lineage.size() > deepest.size()) {
      deepest = std::move(lineage);
    }
  }
  return deepest;
}

const Chip* Catalog::find_chip(std::string_view arch) const {
  const std::string name = to_lower(arch);
  const std::scoped_lock lock(chips_mutex_);
  std::unique_ptr<Chip>& chip = chips_[name];
  if (!chip) {
    auto lineage = find_lineage(name);
    if (!lineage.empty()) {
      chip = std::make_unique<Chip>(name, std::move(lineage), definitions_, ids_);
    }
  }
  return chip.get();
}

const Chip& Catalog::chip(std::string_view arch) const {
  const Chip* found = find_chip(arch);
  if (found == nullptr) found = find_chip(architecture_of_model(definitions_, arch));
  if (found == nullptr) {
    throw UsageError("{}: {}. A model such as MI300X will do too",
                     arch.empty() ? "name an architecture"
                                  : fmt::format("'{}' is none of the architectures", arch),
                     join(listed_architectures(), ", "));
  }
  return *found;
}

std::vector<std::string> Catalog::listed_architectures() const {
  std::vector<std::string> names;
  for (const Family& family : definitions_.families) {
    names.insert(names.end(), family.architectures.begin(), family.architectures.end());
  }
  std::erase(names, kUnknownArch);
  return names;
}

}  // namespace ridge::inline catalog
