// Ridge talks to MongoDB through this interface, which a module implements with libmongoc.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "store/server.h"

namespace ridge::store {

struct MongoBytes {
  std::string_view bytes;
};

struct MongoField {
  std::string_view name;
  /// Null, a whole number, any other number, text or bytes.
  std::variant<std::monostate, int64_t, double, std::string_view, MongoBytes> value;
};

using MongoDocument = std::vector<MongoField>;

struct MongoCollection {
  std::string database;
  std::string name;
};

/// What Ridge needs of libmongoc, which lives in a module. Every failure is an Error of one line.
class MongoConnection {
 public:
  virtual ~MongoConnection() = default;

  /// Runs a command, and returns its reply. Both are JSON.
  virtual std::string run(const std::string& database, const std::string& command) = 0;
  virtual std::vector<std::string> collections(const std::string& database) = 0;

  /// `fill` adds the fields of each of `count` documents.
  virtual void insert(const MongoCollection& collection, size_t count,
                      const std::function<void(size_t, MongoDocument&)>& fill) = 0;
  /// Visits documents in the stored order, without the fields of types that MongoField lacks.
  virtual void scan(const MongoCollection& collection,
                    const std::function<void(const MongoDocument&)>& visit) = 0;
};

}  // namespace ridge::store

/// The module exports this function. The caller owns the result.
extern "C" ridge::store::MongoConnection* ridge_connect_to_mongo(
    const ridge::store::DatabaseServer& server);
