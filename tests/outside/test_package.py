"""The packages hold a program that works with no checkout."""
import os
import unittest
from pathlib import Path

from harness import OutsideTest
from timing import ROOT


class Package(OutsideTest):
    def test_the_deb_and_the_tarball_bake_and_verify(self) -> None:
        self.call("cpack", "--config", Path(os.environ["VATBAKE"]).parent / "CPackConfig.cmake", "-B", self.folder)
        (deb,), (tarball,) = self.folder.glob("*.deb"), self.folder.glob("*.tar.gz")
        for library in ("libassimp", "libbullet", "libopenexr", "libtbb"):
            self.assertIn(library, self.call("dpkg-deb", "--field", deb, "Depends"))
        self.call("dpkg-deb", "--extract", deb, "deb")
        self.call("tar", "-xf", tarball)
        for prefix in (self.folder / "deb/usr", self.folder / tarball.name.removesuffix(".tar.gz")):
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
