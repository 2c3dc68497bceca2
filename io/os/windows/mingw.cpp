// Stand-ins for faulty parts of MinGW's libraries. io/CMakeLists.txt has the linker put them in.
#ifdef __MINGW32__

#include <codecvt>

// GCC 12.2 reads the text of a std::filesystem::path as Latin-1, though it writes it as UTF-8 (GCC
// bug 95048). The name is that of std::codecvt<wchar_t, char>::do_in.
extern "C" std::codecvt_base::result __wrap__ZNKSt7codecvtIwciE5do_inERiPKcS3_RS3_PwS5_RS5_(
    const void* /*self*/, std::mbstate_t& state, const char* from, const char* from_end,
    const char*& from_next, wchar_t* to, wchar_t* to_end, wchar_t*& to_next) {
  return std::codecvt_utf8_utf16<wchar_t>().in(state, from, from_end, from_next, to, to_end,
                                               to_next);
}

// As a thread ends, GCC frees its thread_local objects and only then runs their destructors. Ours
// are scratch space, and threads last nearly as long as the program, so none is destroyed.
extern "C" int __wrap___cxa_thread_atexit(void (* /*destructor*/)(void*), void* /*object*/,
                                          void* /*library*/) {
  return 0;
}

// oneTBB deletes its key as the program ends, while its threads end too. In winpthreads that has
// been seen to wait for ever on the keys' lock.
extern "C" int __wrap_pthread_key_delete(unsigned /*key*/) {
  return 0;
}

#endif
