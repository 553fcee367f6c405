#pragma once

#include <string_view>

#include "output/tui/pane.h"
#include "output/tui/scene.h"

namespace ridge {

// What each view shows, as output/text draws it.

/// Its items' ids are values of Focus::entry.
Document kernels_document(const Scene& scene);
Document verdict_document(const Scene& scene);
Document memory_document(const Scene& scene);
Document roofline_document(const Scene& scene);
Document tables_document(const Scene& scene);
Document metric_document(const Scene& scene);
Document comparison_document(const Scene& scene);
Document timeline_document(const Scene& scene);
Document samples_document(const Scene& scene);
Document system_document(const Scene& scene);

/// Whether a search of the kernels leaves this one in.
bool is_found(const KernelReport& kernel, std::string_view search);

/// The start of a document about one kernel: its name as the head, and its notes.
Document headed_by(const KernelReport& kernel, const Scene& scene);
/// Adds a Page's text to the body, which never starts with an empty line.
void append(Document& document, std::string_view page_text);

}  // namespace ridge
