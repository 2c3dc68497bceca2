// Writes a sample's model. usage: generate_sample NAME OUT.glb
#include <cstdio>
#include <map>

#include "io/gltf/writer.h"
#include "samples/samples.h"

int main(int argc, char** argv) {
  using namespace vatbake;
  const std::map<std::string, Model (*)()> generators{
      {"acrobat", samples::acrobat}, {"bridge", samples::bridge},
      {"flyer", samples::flyer},     {"gate", samples::gate},
      {"hound", samples::hound},     {"wall", samples::wall},
      {"window", samples::window},   {"warrior", samples::warrior},
      {"cape", samples::cape},       {"flag", samples::flag},
      {"skirt", samples::skirt},     {"watchtower", samples::watchtower}};
  if (argc != 3 || !generators.contains(argv[1])) {
    std::fputs("usage: generate_sample NAME OUT.glb\n", stderr);
    return 2;
  }
  io::write_files(std::array{io::OutputFile{argv[2], io::encode_glb(generators.at(argv[1])())}},
                  {});
}
