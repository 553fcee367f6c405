// ELF files, archives, bundles plain and compressed, and the metadata in them.

#include "harness.h"
#include "resources/binary_file.h"
#include "session/resources/listing.h"

void ridge::fuzz(std::string_view input) {
  session::list_resources(resources::read_binaries({as_file(input, "binary")}), {},
                          builtin_catalog());
}
