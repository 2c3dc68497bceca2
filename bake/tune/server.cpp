#include "bake/tune/server.h"

#include <httplib.h>

#include <charconv>
#include <random>

#include "bake/embedded/embedded.h"
#include "bake/preview/page.h"
#include "bake/tune/session.h"
#include "io/files/json.h"
#include "io/os/browser.h"
#include "io/os/system.h"

namespace vatbake::bake {
namespace {

using httplib::Request;
using httplib::Response;

constexpr const char* loopback = "127.0.0.1";
constexpr size_t largest_request = 256 << 10;  // bytes

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

/// Takes as long however much of it is right.
bool is_token(std::string_view given, std::string_view token) {
  unsigned differences = given.size() == token.size() ? 0 : 1;
  for (size_t i = 0; i < std::min(given.size(), token.size()); ++i)
    differences |= static_cast<unsigned>(given[i] ^ token[i]);
  return differences == 0;
}

/// The most there can be, if it is no number.
uint64_t number_in(const std::string& text) {
  uint64_t number = std::numeric_limits<uint64_t>::max();
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

struct Refusal {
  int status;
  const char* reason;
};

/// From the headers alone, before any of the body is read.
std::optional<Refusal> refusal_of(const Request& request, int port, std::string_view token) {
  // Another site can point its own name at this machine, but it cannot send ours as the host.
  const std::string host = request.get_header_value("Host");
  if (host != fmt::format("{}:{}", loopback, port) && host != fmt::format("localhost:{}", port))
    return Refusal{403, "Use the address that vatbake printed."};
  if (request.has_header("Origin") && request.get_header_value("Origin") != "http://" + host)
    return Refusal{403, "Another page may not use this one."};
  if (!is_token(request.get_param_value("token"), token))
    return Refusal{403, "Use the whole address that vatbake printed, with its token."};
  if (request.method == "GET") return std::nullopt;
  if (request.has_header("Transfer-Encoding") || request.has_header("Content-Encoding") ||
      !request.has_header("Content-Length"))
    return Refusal{411, "Send a plain body, with its length."};
  if (number_in(request.get_header_value("Content-Length")) > largest_request)
    return Refusal{413, "That request is too large."};
  return std::nullopt;
}

/// Of a type that the library does not compress, which on loopback would only cost time.
void answer(Response& response, std::string body, int status = 200) {
  response.status = status;
  response.body = std::move(body);
  response.set_header("Content-Type", "application/octet-stream");
}

void act_on(Session& session, const Request& request, Response& response) {
  const auto refuse = [&](std::string_view message) {
    answer(response, json_text({{"error", message}}), 400);
  };
  try {
    session.act(io::parse_json(request.body, "request"));
    answer(response, "{}");
  } catch (const Error& error) {
    refuse(error.what());
  } catch (const nlohmann::json::exception& error) {
    refuse(io::reason_of(error));
  }
}

void add_routes(httplib::Server& server, Session& session) {
  server.Get("/", [](const Request&, Response& response) {
    static const std::string page =
        page_of({"tune/page/", {"values", "panel", "shapes", "tools", "tune"}, "null"});
    response.set_content(page, "text/html");
  });
  server.Get("/state", [&](const Request& request, Response& response) {
    answer(response, session.state(number_in(request.get_param_value("known"))));
  });
  server.Get("/scene", [&](const Request& request, Response& response) {
    std::optional<std::string> scene =
        session.scene(number_in(request.get_param_value("take")), request.get_param_value("mesh"));
    const int status = scene ? 200 : 404;
    answer(response, std::move(scene).value_or("{}"), status);
  });
  server.Post("/act", [&](const Request& request, Response& response) {
    act_on(session, request, response);
  });
}

}  // namespace

Settings tune_settings(TuneJob& job) {
  using namespace codec;
  return {
      {"target", "JOB", job.target, path(),
       "A job file, or a model. A model's job is saved beside it, under its name."},
      {"kind", "--kind", job.kind, or_auto(one_of(job_kinds())),
       "The kind of job to start for a model. By default pack for an animated character, and "
       "otherwise collapse."},
      {"port", "--port", job.port, whole<int>(0, 65'535),
       "The port to listen on. 0 is any free one."},
      {"no_browser", "--no-browser", job.opens_no_browser, boolean(),
       "Only prints the address, and does not open it."},
  };
}

void run_tune(const TuneJob& job, Notes& notes,
              const std::function<void(const std::string& address)>& ready) {
  if (job.target.empty()) throw Error(Fault::usage, "Name a job file or a model to tune.");
  const auto kind = job.kind ? std::optional(job_kinds()[*job.kind]) : std::nullopt;
  Draft draft = draft_for(job.target, kind, notes);

  httplib::Server server;
  // The library's own options would let a second server share the port.
  server.set_socket_options(io::keep_port_private);
  server.set_tcp_nodelay(true);
  server.set_keep_alive_max_count(1);  // or the unread body of a refused request would be the next
  server.set_default_headers(
      {{"Cache-Control", "no-store"},
       {"Referrer-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src "
        "'unsafe-inline'; img-src data:; connect-src 'self'; frame-ancestors 'none'"}});
  int port = job.port == 0 ? server.bind_to_any_port(loopback) : job.port;
  if (job.port != 0 && !server.bind_to_port(loopback, port)) port = -1;
  if (port < 0)
    throw Error(Fault::output, "Cannot listen on port {}. Give another, or leave --port out.",
                job.port);

  Session session(std::move(draft));
  const std::string token = random_token();
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    const std::optional<Refusal> refusal = refusal_of(request, port, token);
    if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
    response.status = refusal->status;
    response.set_content(refusal->reason, "text/plain");
    return httplib::Server::HandlerResponse::Handled;
  });
  add_routes(server, session);
  const std::string address = fmt::format("http://{}:{}/?token={}", loopback, port, token);
  ready(address);
  if (!job.opens_no_browser) io::open_in_browser(address);
  server.listen_after_bind();
}

}  // namespace vatbake::bake
