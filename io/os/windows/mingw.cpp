// MinGW's GCC 12.2 reads the text of a std::filesystem::path as Latin-1, though it writes it as
// UTF-8 (GCC bug 95048). io/CMakeLists.txt has the linker put this in place of that conversion.
#ifdef __MINGW32__

#include <codecvt>

// The name is that of std::codecvt<wchar_t, char>::do_in.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*self*/, std::mbstate_t& state, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}

#endif
