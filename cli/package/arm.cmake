# Builds for Linux on 64-bit Arm, and runs the result with qemu.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_C_COMPILER aarch64-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(CMAKE_C_FLAGS_INIT -fsigned-char)  # as on x86-64
# Every such processor has NEON, so that is the one vector path.
set(CMAKE_CXX_FLAGS_INIT "-fsigned-char -Wno-psabi -DHWY_COMPILE_ONLY_STATIC")
set(CMAKE_CROSSCOMPILING_EMULATOR qemu-aarch64-static)
