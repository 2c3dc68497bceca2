#include "bake/preview/page.h"

#include <sstream>

#include "bake/embedded/embedded.h"
#include "bake/preview/scene.h"

namespace vatbake::bake {
namespace {

/// Empty if there is no such file.
std::string page_file(const std::string& path) {
  const auto found = embedded_files().find(path);
  return found == embedded_files().end() ? "" : std::string(found->second);
}

/// As one module.
std::string joined_modules(const std::string& folder, const std::vector<std::string>& names) {
  std::string script;
  for (const std::string& name : names) {
    std::istringstream lines(page_file(folder + name + ".js"));
    for (std::string line; std::getline(lines, line);) {
      if (!line.starts_with("import ")) script += line + '\n';
    }
  }
  return script;
}

/// With no "<", no name can end the element that holds it.
std::string safe_in_html(std::string_view json) {
  std::string safe;
  for (const char c : json) {
    if (c == '<') {
      safe += "\\u003c";
    } else {
      safe += c;
    }
  }
  return safe;
}

}  // namespace

std::string page_of(const PageParts& parts) {
  const std::string viewer = joined_modules(
      "preview/page/",
      {"dom", "gl", "camera", "shaders", "renderer", "plots", "timeline", "gestures", "viewer"});
  return filled(
      page_file("preview/page/page.html"),
      {{"style", page_file("preview/page/page.css") + page_file(parts.folder + "panel.css")},
       {"panel", page_file(parts.folder + "panel.html")},
       {"scene", safe_in_html(parts.scene)},
       {"script", viewer + joined_modules(parts.folder, parts.modules)}});
}

std::string preview_page(const Show& show) {
  return page_of({"preview/page/", {"main"}, scene_text(show).whole()});
}

}  // namespace vatbake::bake
