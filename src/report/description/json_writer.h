#pragma once

// JsonWriter writes described structs (see describe.h) as JSON. It makes no tree, since the metrics
// of a large workload are gigabytes of text. The text is ASCII, so that no name can act on a
// terminal, and each object in a list starts a line.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>

#include "base/io/file.h"
#include "base/json.h"
#include "base/number_text.h"
#include "base/parallel.h"
#include "report/description/describe.h"

namespace ridge::inline report {

class JsonWriter {
 public:
  /// Streamed lists go straight to `file`, if there is one, with all that came before them.
  explicit JsonWriter(File* file = nullptr) : file_(file) {}

  /// `workload` points to the one that `value` is part of, or is nullptr.
  template <unsigned Options = 0, class T>
  void write(const T& value, [[maybe_unused]] auto workload) {
    if constexpr (std::is_same_v<T, bool>) {
      text_ += value ? "true" : "false";
    } else if constexpr (std::is_integral_v<T>) {
      text_ += std::to_string(value);
    } else if constexpr (std::is_floating_point_v<T>) {
      write_number((Options & kRounded) != 0 ? std::round(value * 100) / 100 : value);
    } else if constexpr (std::is_convertible_v<T, std::string_view>) {
      append_json_string(text_, value);
    } else if constexpr (Named<T>) {
      append_json_string(text_, to_string(value));
    } else if constexpr (Indirect<T>) {
      value ? write<Options>(*value, workload) : write_null();
    } else if constexpr (Described<T>) {
      text_ += '{';
      write_fields(value, workload);
      close('}');
    } else if constexpr (Dictionary<T>) {
      text_ += '{';
      for (const auto& [name, item] : value) {
        append_json_string(text_, name);
        text_ += ':';
        write<Options>(item, workload);
        text_ += ',';
      }
      close('}');
    } else if constexpr (std::ranges::range<T>) {
      write_list<Options>(value, workload);
    } else {
      std::visit([&](const auto& choice) { write<Options>(choice, workload); }, value);
    }
  }

  /// Gives all that has not gone to the file.
  std::string take() { return std::exchange(text_, {}); }

 private:
  void write_null() { text_ += "null"; }
  void write_number(double value) {
    std::isfinite(value) ? append_exact(text_, value) : write_null();
  }

  /// Each item is followed by a comma, and the last one's gives way to the bracket.
  void close(char bracket) {
    if (text_.ends_with(',')) text_.pop_back();
    text_ += bracket;
  }

  template <class T>
  void write_fields(const T& object, auto workload) {
    for_each_field<T>([&]<class Field>(const Field& field) {
      if constexpr (Field::has(kNotInJson)) {
        return;
      } else if constexpr (std::is_same_v<T, WorkloadReport>) {
        write_field<Field::kOptions>(field.name, field.of(object, &object), &object);
      } else {
        write_field<Field::kOptions>(field.name, field.of(object, workload), workload);
      }
    });
  }

  template <unsigned Options, class T>
  void write_field([[maybe_unused]] std::string_view name, const T& value, auto workload) {
    if constexpr ((Options & kShared) != 0) {
      write_shared(value, workload);
    } else if constexpr ((Options & kInline) != 0 && Indirect<T>) {
      if (value) write_fields(*value, workload);
    } else if constexpr ((Options & kInline) != 0) {
      write_fields(value, workload);
    } else {
      const bool absent = (Options & (kOrNull | kIfPresent)) != 0 && is_absent(value);
      if (absent && (Options & kIfPresent) != 0) return;
      ((text_ += '"') += name) += "\":";
      absent ? write_null() : write<Options&(kRounded | kStreamed)>(value, workload);
      text_ += ',';
    }
  }

  void write_shared(const auto& value, auto workload) {
    if (const auto known = first_->shared_.find(&value); known != first_->shared_.end()) {
      text_ += known->second;
      return;
    }
    const size_t start = text_.size();
    write_fields(value, workload);
    if (first_ == this) shared_.emplace(&value, text_.substr(start));
  }

  template <unsigned Options, class List>
  void write_list(const List& items, auto workload) {
    text_ += '[';
    if constexpr ((Options & kStreamed) != 0) {
      // The first item is written here, for the others to share its texts and expect its size.
      const size_t start = text_.size();
      if (!items.empty()) {
        text_ += '\n';
        write(items.front(), workload);
      }
      const size_t usual_size = text_.size() - start;
      const auto item_text = [&](size_t i) {
        JsonWriter writer;
        writer.first_ = this;
        writer.text_.reserve(usual_size + usual_size / 8);
        writer.text_ += ",\n";
        writer.write(items[i + 1], workload);
        return writer.take();
      };
      if (file_ != nullptr) file_->write(take());
      parallel_in_order(std::max<size_t>(items.size(), 1) - 1, item_text,
                        [this](const std::string& text) {
                          file_ != nullptr ? file_->write(text) : void(text_ += text);
                        });
    } else {
      for (const auto& item : items) {
        if (Described<std::ranges::range_value_t<List>>) text_ += '\n';
        write<Options>(item, workload);
        text_ += ',';
      }
    }
    close(']');
  }

  File* file_;
  std::string text_;
  /// The writers of a streamed list's items only read the shared texts of the one that began it.
  const JsonWriter* first_ = this;
  std::unordered_map<const void*, std::string> shared_;
};

std::string to_json(const auto& value) {
  JsonWriter writer;
  writer.write(value, nullptr);
  return writer.take();
}

/// Writes the whole of a command's output.
void write_json_document(const Described auto& document, File& out) {
  JsonWriter writer(&out);
  writer.write(document, nullptr);
  out.write(writer.take() + '\n');
}

}  // namespace ridge::inline report
