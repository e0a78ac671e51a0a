"""compile --source-lines."""

import re
import unittest

from command import EXAMPLES, CommandTest

TARGETS = ("mali400", "a2xx")
LIBRARY = "// Racine carrée.\nfloat root(float x) { return sqrt(x); }\n"
SHADER = """#include "root.glsl"
uniform sampler2D image;
varying vec4 v;
void main() {
   vec4 texel = texture2D(image, v.xy);
   float a = sin(v.z);
   if (texel.a < 0.5)
      discard;
   float b = exp2(texel.x);
   gl_FragColor = vec4(a, b, root(v.w), 1.0) * floor(texel);
}
"""


class SourceLines(CommandTest):
    def listing(self, target, *arguments):
        return self.text("compile", "-t", target, "--source-lines", *arguments)

    def test_operations_have_their_lines(self):
        self.write("root.glsl", LIBRARY)
        for target in TARGETS:
            text = self.listing(target, self.write("a.frag", SHADER))
            for operation, place in ((r"texture\[0\]", "5"), ("= sin", "6"), ("= exp", "9"),
                                     ("= floor", "10"), ("= sqrt", "root.glsl:2")):
                with self.subTest(target=target, operation=operation):
                    self.assertEqual(re.findall(f"(?m){operation}.*? ; ([^ ]+?):?(?: .*)?$", text),
                                     [place], text)
            self.assertIn("; 6: float a = sin(v.z);\n", text)
            self.assertIn("; root.glsl:2: float root(float x) { return sqrt(x); }\n", text)

            saved = "\ufeff" + SHADER.replace("\n", "\r\n").rstrip()
            self.assertEqual(self.listing(target, self.write("a.frag", saved)), text)

    def test_the_code_is_the_same_and_assembles(self):
        cases = [(target, [path]) for target in TARGETS for path in EXAMPLES.glob("*.frag")]
        cases += [("a2xx", [*options, EXAMPLES / "lighting.vert"])
                  for options in ([], ["--binning"])]
        cases += [(target, ["-O3", EXAMPLES / "text.frag"]) for target in TARGETS]
        for target, arguments in cases:
            with self.subTest(target=target, arguments=arguments):
                text = self.listing(target, *arguments)
                self.assertRegex(text, r" ; \d+: ")
                self.assertEqual(self.gallite("asm", "-t", target, "-", stdin=text.encode()),
                                 self.binary(*arguments, target=target))

    def test_a_name_cannot_end_the_comment(self):
        self.write("a\nb/root.glsl", LIBRARY)
        name = self.write("a\nb/a.frag", SHADER)
        self.gallite("asm", "-t", "mali400", "-", stdin=self.listing("mali400", name).encode())

    def test_binary_input_has_places_but_no_text(self):
        self.write("a.girb", self.binary(EXAMPLES / "sprite.frag", target="ir"))
        self.assertRegex(self.listing("mali400", "a.girb"), r"(?m)sampler .*sprite\.frag:12$|; 12$")

    def test_wrong_usage(self):
        for options in (["-t", "tgsi"], ["-t", "mali400", "--emit", "bin"]):
            self.gallite("compile", *options, "--source-lines", EXAMPLES / "sprite.frag", status=2)


if __name__ == "__main__":
    unittest.main()
