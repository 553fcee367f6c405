#include "resources/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "base/io/input_files.h"

namespace ridge::resources {

MappedFile::MappedFile(const fs::path& path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw InputError("{}", error.message());
  if (!fs::is_regular_file(status)) {
    throw InputError("it is a {}; name a program, a library or a code object",
                     fs::is_directory(status) ? "folder" : "pipe or device");
  }
  size_ = fs::file_size(path);
  if (size_ == 0) throw InputError("it is empty");

  remember_input(path);
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  address_ = file < 0 ? MAP_FAILED : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (address_ == MAP_FAILED) throw InputError("{}", std::generic_category().message(cause));
}

MappedFile::~MappedFile() { munmap(address_, size_); }

}  // namespace ridge::resources
