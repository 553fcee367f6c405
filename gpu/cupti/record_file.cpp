#include "cupti/record_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

#include "cupti/vendor.h"

namespace ridge::collect::nvidia {

RecordFile::RecordFile(const std::string& folder) : owner_(getpid()) {
  // The process id alone is not unique: it survives exec, and containers repeat it.
  std::string path = folder + "/" + std::to_string(owner_) + "-XXXXXX" + protocol::kRecordExtension;
  const int suffix = static_cast<int>(std::strlen(protocol::kRecordExtension));
  descriptor_ = mkostemps(path.data(), suffix, O_CLOEXEC);
  if (descriptor_ < 0) throw std::system_error(errno, std::generic_category(), folder);
  write(protocol::Process{owner_});
}

RecordFile::~RecordFile() { close(descriptor_); }

void RecordFile::write_bytes(std::string_view bytes) {
  const std::scoped_lock lock(mutex_);
  while (!bytes.empty() && !broken_) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<size_t>(written));
    } else if (errno != EINTR) {
      broken_ = true;
    }
  }
}

bool RecordFile::belongs_to_this_process() const { return getpid() == owner_; }

void RecordFile::report(const std::exception& error) noexcept {
  try {
    const auto* failure = dynamic_cast<const Failure*>(&error);
    const auto cause = failure != nullptr ? failure->cause() : Failure::Cause::kOther;
    write(protocol::Problem{cause}, error.what());
  } catch (const std::exception&) {
    broken_ = true;
  }
}

}  // namespace ridge::collect::nvidia
