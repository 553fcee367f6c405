// ELF files, archives, bundles plain and compressed, and the metadata in them.

#include "analysis/resources/listing.h"
#include "harness.h"
#include "resources/binary_file.h"

void ridge::fuzz(std::string_view input) {
  list_resources(read_binaries({as_file(input, "binary")}), {}, builtin_catalog());
}
