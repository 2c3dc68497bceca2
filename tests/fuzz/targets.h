// What the fuzzer feeds. A target may refuse its bytes with an Error; anything else is a bug.
#pragma once

#include <string_view>

namespace vatbake::test {

/// `target` is job, csv, manifest, model, repair or cut.
void feed(std::string_view target, std::string_view bytes);

}  // namespace vatbake::test
