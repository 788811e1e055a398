// Moves a launch plan's buffers between files and memory. Each file is named by the index of its resource.

#include <stdio.h>
#include <stdlib.h>

extern "C" unsigned alarm(unsigned seconds) noexcept;

namespace host {

// A kernel that never ends fails its test.
static const unsigned deadline = alarm(60);

[[noreturn]] static void fail(const char* why) {
    fputs(why, stderr);
    exit(1);
}

static unsigned char* read(const char* name, size_t size) {
    // The slack keeps a small overrun from passing as another buffer's contents.
    unsigned char* bytes = (unsigned char*)calloc(size + 4096, 1);
    FILE* file = fopen(name, "rb");
    if (!file || fread(bytes, 1, size, file) != size) fail("cannot read a buffer");
    fclose(file);
    return bytes;
}

static void write(const char* name, const unsigned char* bytes, size_t size) {
    FILE* file = fopen(name, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file)) fail("cannot write a buffer");
}

} // namespace host
