"""The packages hold a program that works with no checkout."""
import os
import unittest
from pathlib import Path

from harness import OutsideTest
from timing import ROOT


class Package(OutsideTest):
    def test_the_deb_and_a_plain_install_bake_and_verify(self) -> None:
        build = Path(os.environ["VATBAKE"]).parent
        self.call("cpack", "--config", build / "CPackConfig.cmake", "-B", self.folder)
        (deb,) = self.folder.glob("*.deb")
        for library in ("libassimp", "libbullet", "libopenexr", "libtbb"):
            self.assertIn(library, self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, "deb")
        self.call("cmake", "--install", build, "--strip", "--prefix", self.folder / "plain")
        for prefix in (self.folder / "deb/usr", self.folder / "plain"):
            program = prefix / "bin/vatbake"
            self.assertNotIn(str(ROOT).encode() + b"/", program.read_bytes())
            self.assertIn(self.call("dpkg-deb", "--field", deb, "Version"), self.call(program, "--version"))
            self.call(program, "collapse", prefix / "share/doc/vatbake/samples/wall/wall.glb", "-o", "out", "--engine",
                      "unreal,unity,godot,three")
            self.call(program, "verify", "out")
            self.call(program, "preview", "out", "-o", "out.html")
            for name in ("man/man1/vatbake.1", "bash-completion/completions/vatbake", "doc/vatbake/copyright",
                         "doc/vatbake/docs/guide/tutorial.md", "doc/vatbake/docs/images/tower.png"):
                self.assertTrue((prefix / "share" / name).exists(), name)


if __name__ == "__main__":
    unittest.main()
