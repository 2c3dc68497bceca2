#include "io/image/exr.h"

#include <Imath/half.h>
#include <OpenEXR/IexBaseExc.h>
#include <OpenEXR/ImfChannelList.h>
#include <OpenEXR/ImfFrameBuffer.h>
#include <OpenEXR/ImfHeader.h>
#include <OpenEXR/ImfIO.h>
#include <OpenEXR/ImfInputFile.h>
#include <OpenEXR/ImfOutputFile.h>
#include <OpenEXR/ImfStringAttribute.h>
#include <OpenEXR/ImfVersion.h>

#include <array>

#include "sim/core/assert.h"
#include "sim/core/limits.h"

namespace vatbake::io {
namespace {

constexpr std::array<const char*, 4> channel_names{"R", "G", "B", "A"};

class MemoryWriter : public Imf::OStream {
 public:
  explicit MemoryWriter(Bytes& bytes) : OStream("texture"), bytes_(bytes) {}

  void write(const char* data, int count) override {
    const auto size = static_cast<size_t>(count);
    bytes_.replace(at_, size, data, size);
    at_ += size;
  }
  uint64_t tellp() override { return at_; }
  void seekp(uint64_t at) override { at_ = at; }

 private:
  Bytes& bytes_;
  size_t at_ = 0;
};

class MemoryReader : public Imf::IStream {
 public:
  explicit MemoryReader(std::string_view bytes) : IStream("texture"), bytes_(bytes) {}

  bool read(char* data, int count) override {
    const auto size = static_cast<size_t>(count);
    if (at_ > bytes_.size() || size > bytes_.size() - at_) throw Iex::InputExc("It ends early.");
    at_ += bytes_.copy(data, size, at_);
    return at_ < bytes_.size();
  }
  uint64_t tellg() override { return at_; }
  void seekg(uint64_t at) override { at_ = at; }

 private:
  std::string_view bytes_;
  size_t at_ = 0;
};

template <class Number>
Imf::FrameBuffer interleaved(const Number* first, Imf::PixelType type, const Imath::Box2i& window) {
  Imf::FrameBuffer buffer;
  for (size_t i = 0; i < channel_names.size(); ++i) {
    buffer.insert(channel_names[i], Imf::Slice::Make(type, first + i, window, 4 * sizeof(Number)));
  }
  return buffer;
}

ExrFile describe(const Imf::InputFile& input) {
  const Imf::Header& header = input.header();
  ExrFile file;
  file.compressed = header.compression() != Imf::NO_COMPRESSION;
  file.plain_scanlines = !Imf::isTiled(input.version()) && !Imf::isMultiPart(input.version()) &&
                         !Imf::isNonImage(input.version());
  const Imf::ChannelList& channels = header.channels();
  for (auto entry = channels.begin(); entry != channels.end(); ++entry) {
    const Imf::PixelType type = entry.channel().type;
    file.channels += entry.name();
    file.type = type == Imf::HALF ? ExrType::half : ExrType::full;
    if (type == Imf::UINT || type != channels.begin().channel().type) file.plain_scanlines = false;
  }
  return file;
}

}  // namespace

Bytes encode_exr(const Texture& texture, ExrType stored) {
  VATBAKE_ASSERT(texture.texels.size() >= texture.width * texture.height);
  const Imf::PixelType type = stored == ExrType::half ? Imf::HALF : Imf::FLOAT;
  Imf::Header header(static_cast<int>(texture.width), static_cast<int>(texture.height));
  header.compression() = Imf::NO_COMPRESSION;
  header.insert("software", Imf::StringAttribute("vatbake"));
  for (const char* name : channel_names) header.channels().insert(name, Imf::Channel(type));

  // OpenEXR converts between types when it reads, but not when it writes.
  std::vector<Imath::half> halves;
  if (stored == ExrType::half) {
    halves.reserve(texture.texels.size() * 4);
    for (const Vec4f& v : texture.texels) halves.insert(halves.end(), {v.x, v.y, v.z, v.w});
  }
  Bytes bytes;
  bytes.reserve(texture.texels.size() * (halves.empty() ? 16 : 8) + texture.height * 16 + 1024);
  {
    MemoryWriter stream(bytes);
    Imf::OutputFile file(stream, header, 0);
    file.setFrameBuffer(halves.empty()
                            ? interleaved(&texture.texels[0].x, type, header.dataWindow())
                            : interleaved(halves.data(), type, header.dataWindow()));
    file.writePixels(static_cast<int>(texture.height));
  }  // The table of rows is written as the file closes.
  return bytes;
}

ExrFile decode_exr(std::string_view bytes) {
  try {
    constexpr auto most = static_cast<int>(texel_limit.most);
    Imf::Header::setMaxImageSize(most, most);
    MemoryReader stream(bytes);
    Imf::InputFile input(stream, 0);
    ExrFile file = describe(input);
    const Imath::Box2i window = input.header().dataWindow();
    Texture& texture = file.texture;
    texture.width = static_cast<size_t>(window.size().x) + 1;
    texture.height = static_cast<size_t>(window.size().y) + 1;
    if (!file.compressed && texture.width * texture.height > bytes.size()) {
      throw Iex::InputExc("It ends early.");
    }
    texture.texels.resize(texture.width * texture.height, Vec4f(0));
    input.setFrameBuffer(interleaved(&texture.texels[0].x, Imf::FLOAT, window));
    input.readPixels(window.min.y, window.max.y);
    return file;
  } catch (const Iex::BaseExc& error) {
    throw Error(Fault::input, "is not a whole EXR file ({}). Bake or copy it again.", error.what());
  }
}

}  // namespace vatbake::io
