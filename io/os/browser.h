// The user's web browser.
#pragma once

#include <string>

namespace vatbake::io {

/// Takes a URL, or a page's full path. Does nothing where there is no desktop or no browser, and
/// does not wait for one.
void open_in_browser(std::string address);

}  // namespace vatbake::io
