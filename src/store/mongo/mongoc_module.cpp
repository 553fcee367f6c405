#include <mongoc/mongoc.h>

#include <memory>
#include <utility>

#include "base/error.h"
#include "store/mongo/connection.h"

namespace ridge::store {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;
/// The typedef bson_t has an alignment, which a template argument cannot carry.
using OwnedBson = Owned<_bson_t>;

template <class T>
Owned<T> own(T* object, void (*destroy)(T*)) {
  return {object, destroy};
}

Owned<mongoc_uri_t> uri_of(const DatabaseServer& server) {
  Owned<mongoc_uri_t> owned = own(mongoc_uri_new(server.url.c_str()), mongoc_uri_destroy);
  mongoc_uri_t* uri = owned.get();
  // The library's own message would repeat the URL.
  if (uri == nullptr) {
    throw UsageError("the URL is not of the form mongodb://USER@HOST:PORT/?OPTION=VALUE");
  }
  for (const char* option : {MONGOC_URI_CONNECTTIMEOUTMS, MONGOC_URI_SERVERSELECTIONTIMEOUTMS}) {
    if (!mongoc_uri_has_option(uri, option)) {
      mongoc_uri_set_option_as_int32(uri, option, kConnectSeconds * 1000);
    }
  }
  if (!server.user.empty()) mongoc_uri_set_username(uri, server.user.c_str());
  // A named mechanism, such as Kerberos, may need no password.
  const bool needs_password =
      mongoc_uri_get_username(uri) != nullptr && mongoc_uri_get_auth_mechanism(uri) == nullptr;
  if (needs_password || !server.password.empty()) {
    const std::string password = server.password.empty() ? server.ask_password() : server.password;
    if (!mongoc_uri_set_password(uri, password.c_str())) {
      throw UsageError("MongoDB takes only passwords in UTF-8");
    }
  }
  return owned;
}

/// Whole numbers get 32 bits where they fit, as Python's driver gives them.
void append_field(bson_t* document, const MongoField& field) {
  const char* name = field.name.data();
  const int size = static_cast<int>(field.name.size());
  if (const auto* whole = std::get_if<int64_t>(&field.value)) {
    if (std::in_range<int32_t>(*whole)) {
      bson_append_int32(document, name, size, static_cast<int32_t>(*whole));
    } else {
      bson_append_int64(document, name, size, *whole);
    }
  } else if (const auto* number = std::get_if<double>(&field.value)) {
    bson_append_double(document, name, size, *number);
  } else if (const auto* text = std::get_if<std::string_view>(&field.value)) {
    bson_append_utf8(document, name, size, text->data(), static_cast<int>(text->size()));
  } else if (const auto* data = std::get_if<MongoBytes>(&field.value)) {
    bson_append_binary(document, name, size, BSON_SUBTYPE_BINARY,
                       reinterpret_cast<const uint8_t*>(data->bytes.data()),
                       static_cast<uint32_t>(data->bytes.size()));
  } else {
    bson_append_null(document, name, size);
  }
}

MongoBytes bytes_in(const bson_iter_t& field) {
  uint32_t size = 0;
  const uint8_t* data = nullptr;
  bson_iter_binary(&field, nullptr, &size, &data);
  return {{reinterpret_cast<const char*>(data), size}};
}

void read_fields(const bson_t* document, MongoDocument& fields) {
  fields.clear();
  bson_iter_t field;
  for (bson_iter_init(&field, document); bson_iter_next(&field);) {
    const std::string_view name = bson_iter_key(&field);
    if (BSON_ITER_HOLDS_INT(&field)) fields.push_back({name, bson_iter_as_int64(&field)});
    if (BSON_ITER_HOLDS_DOUBLE(&field)) fields.push_back({name, bson_iter_double(&field)});
    if (BSON_ITER_HOLDS_UTF8(&field)) fields.push_back({name, bson_iter_utf8(&field, nullptr)});
    if (BSON_ITER_HOLDS_BINARY(&field)) fields.push_back({name, bytes_in(field)});
    if (BSON_ITER_HOLDS_NULL(&field)) fields.push_back({name});
  }
}

class MongocConnection final : public MongoConnection {
 public:
  explicit MongocConnection(const DatabaseServer& server) {
    const Owned<mongoc_uri_t> uri = uri_of(server);
    const mongoc_host_list_t* host = mongoc_uri_get_hosts(uri.get());
    host_ = host != nullptr ? host->host_and_port : mongoc_uri_get_srv_hostname(uri.get());
    client_.reset(mongoc_client_new_from_uri_with_error(uri.get(), &error_));
    check(client_ != nullptr);
    mongoc_client_set_error_api(client_.get(), MONGOC_ERROR_API_VERSION_2);
    mongoc_client_set_appname(client_.get(), "ridge");
    run("admin", R"({"ping": 1})");
  }

  std::string run(const std::string& database, const std::string& command) override {
    const OwnedBson request = parse(command);
    bson_t reply;
    const bool is_done = mongoc_client_command_simple(client_.get(), database.c_str(),
                                                      request.get(), nullptr, &reply, &error_);
    const OwnedBson owner = own(&reply, bson_destroy);
    check(is_done);
    const Owned<void> json(bson_as_relaxed_extended_json(&reply, nullptr), bson_free);
    return static_cast<const char*>(json.get());
  }

  std::vector<std::string> collections(const std::string& database) override {
    const auto handle =
        own(mongoc_client_get_database(client_.get(), database.c_str()), mongoc_database_destroy);
    const auto names =
        own(mongoc_database_get_collection_names_with_opts(handle.get(), nullptr, &error_),
            bson_strfreev);
    check(names != nullptr);
    std::vector<std::string> all;
    for (char** name = names.get(); *name != nullptr; ++name) all.emplace_back(*name);
    return all;
  }

  void insert(const MongoCollection& collection, size_t count,
              const std::function<void(size_t, MongoDocument&)>& fill) override {
    const auto handle = open(collection);
    const auto bulk = own(mongoc_collection_create_bulk_operation_with_opts(handle.get(), nullptr),
                          mongoc_bulk_operation_destroy);
    // The server checks each document anyway.
    const OwnedBson unchecked = parse(R"({"validate": false})");
    const OwnedBson document = own(bson_new(), bson_destroy);
    MongoDocument fields;
    for (size_t i = 0; i < count; ++i) {
      fields.clear();
      fill(i, fields);
      bson_reinit(document.get());
      for (const MongoField& field : fields) append_field(document.get(), field);
      check(mongoc_bulk_operation_insert_with_opts(bulk.get(), document.get(), unchecked.get(),
                                                   &error_));
    }
    check(mongoc_bulk_operation_execute(bulk.get(), nullptr, &error_) != 0);
  }

  void scan(const MongoCollection& collection,
            const std::function<void(const MongoDocument&)>& visit) override {
    const auto handle = open(collection);
    const auto cursor =
        own(mongoc_collection_find_with_opts(handle.get(), parse("{}").get(), nullptr, nullptr),
            mongoc_cursor_destroy);
    MongoDocument fields;
    for (const bson_t* document = nullptr; mongoc_cursor_next(cursor.get(), &document);) {
      read_fields(document, fields);
      visit(fields);
    }
    check(!mongoc_cursor_error(cursor.get(), &error_));
  }

 private:
  void check(bool is_done) const {
    if (is_done) return;
    // What precedes the cause is about the library's own settings.
    std::string_view cause = error_.message;
    if (error_.domain == MONGOC_ERROR_SERVER_SELECTION && cause.ends_with(']')) {
      cause.remove_prefix(cause.find('[') + 1);
      cause = cause.substr(0, cause.find(" calling "));
    }
    throw InputError("MongoDB at {}: {}", host_, cause);
  }

  OwnedBson parse(const std::string& json) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(json.data());
    OwnedBson document = own(bson_new_from_json(bytes, std::ssize(json), &error_), bson_destroy);
    check(document != nullptr);
    return document;
  }

  Owned<mongoc_collection_t> open(const MongoCollection& collection) const {
    return own(mongoc_client_get_collection(client_.get(), collection.database.c_str(),
                                            collection.name.c_str()),
               mongoc_collection_destroy);
  }

  std::string host_;
  bson_error_t error_{};
  Owned<mongoc_client_t> client_{nullptr, mongoc_client_destroy};
};

}  // namespace
}  // namespace ridge::store

ridge::store::MongoConnection* ridge_connect_to_mongo(const ridge::store::DatabaseServer& server) {
  mongoc_init();
  // Its warnings would repeat the URL, and add lines to an error.
  mongoc_log_set_handler(nullptr, nullptr);
  return new ridge::store::MongocConnection(server);
}
