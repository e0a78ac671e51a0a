"""The warnings about fp16."""

import json
import re
import unittest

from command import EXAMPLES, CommandTest

HEAD = ("#version 100\nprecision mediump float;\nuniform sampler2D image, other; "
        "uniform samplerCube sky; uniform vec4 u; varying vec4 v; varying vec2 uv;\n")
FIRST_LINE = 5

PLAIN = [
    "gl_FragColor = texture2D(image, uv) * v + u;",
    "gl_FragColor = texture2D(image, v.xy) + texture2D(other, v.zw);",
    "gl_FragColor = texture2D(image, uv.yx, u.x);",
    "gl_FragColor = texture2DProj(image, v);",
    "gl_FragColor = texture2D(other, texture2D(image, uv).ra);",
    "gl_FragColor = texture2D(image, u.xy) + texture2D(image, gl_PointCoord);",
    "gl_FragColor = textureCube(sky, reflect(u.xyz, normalize(v.xyz)));",
    "gl_FragColor = vec4(pow(max(dot(normalize(v.xyz), u.xyz), 0.0), 128.0));",
    "vec2 p = gl_FragCoord.xy / u.xy - 0.5; gl_FragColor = vec4(dot(p, p));",
    "vec2 p = gl_FragCoord.xy / 1024.0; gl_FragColor = vec4(p.x * p.y);",
    "gl_FragColor = vec4(mod(gl_FragCoord.x, 2.0));",
    "gl_FragColor = v / 100000.0 + v.x * 65504.0;",
    "gl_FragColor = fract(sin(v) * 4.0);",
    "gl_FragColor = v * fract(sin(u.x) * 143758.5453);",
    "gl_FragColor = 1.0 / max(v, 1e-6);",
    "vec4 w = texture2D(image, uv) * 100.0; gl_FragColor = w * w.x / (w.x + 0.001);",
    "float unused = gl_FragCoord.x * gl_FragCoord.y; gl_FragColor = v;",
    "/* highp */ float highpass = v.x; gl_FragColor = vec4(highpass);",
    "for (highp int i = 0; i < 2; i++) gl_FragColor = v * float(i);",
]

# The warning belongs to the line with the mark.
WARNED = [
    ("coordinate", "vertex shader", "vec2 at = uv + u.xy;\ngl_FragColor = texture2D(image, at);@"),
    ("coordinate", "computed", "gl_FragColor = texture2D(image, gl_FragCoord.xy * u.xy);@"),
    ("coordinate", "computed", "gl_FragColor = texture2D(image, uv);\nfor (int i = 1; i < 4; i++)\n"
                               "gl_FragColor += texture2D(image, uv * float(i));@"),
    ("highp", "mediump", "vec4 a = v;\nhighp vec4 b = a * a;@\ngl_FragColor = b;"),
    ("highp", "2048", "highp int n = int(v.x);@\ngl_FragColor = vec4(n / 3);"),
    ("range", "70000 overflows", "vec4 a = v * v;\ngl_FragColor = a + 70000.0;@"),
    ("range", "below 0.66", "gl_FragColor = v * 100000.0;@"),
    ("range", "overflows", "gl_FragColor = vec4(v.xyz, 1e6);@"),
    ("range", "divide gl_FragCoord", "float a = gl_FragCoord.x * gl_FragCoord.y;@\n"
                                     "gl_FragColor = v * (a + 1.0) * 2.0;"),
    ("range", "divide gl_FragCoord", "vec2 d = gl_FragCoord.xy - u.xy;\n"
                                     "gl_FragColor = vec4(length(d));@"),
    ("range", "reach 90000", "vec4 t = texture2D(image, uv) * 300.0;\ngl_FragColor = t * t;@"),
    ("range", "sine hash.*texture", "float s = sin(dot(uv, vec2(12.9898, 78.233)));\n"
                                    "gl_FragColor = vec4(fract(s * 43758.5453));@"),
    ("range", "sine hash", "gl_FragColor = mod(cos(v) * 4375.85, 1.0);@"),
    ("range", "divisor can be 1e-05", "gl_FragColor = u / (abs(v) + 1e-5);@"),
    ("range", "fraction", "gl_FragColor = fract(texture2D(image, uv) * 65025.0);@"),
]


def shader(body, head=HEAD):
    return head + "void main() {\n" + body.replace("@", "") + "\n}\n"


class Warnings(CommandTest):
    def warnings(self, source, *options, name="a.frag", target="mali400"):
        """Gives the file, line and name of each."""
        self.binary(*options, self.write(name, source), target=target)
        found = re.findall(r"(?m)^(.*):(\d+):\d+: warning: .*; .* \[-Wfp16-(\w+)\]$", self.errors)
        self.assertEqual(len(found), self.errors.count("\n"), self.errors)
        return [(file, int(line), kind) for file, line, kind in found]

    def test_plain_shaders_get_none(self):
        for body in PLAIN:
            with self.subTest(body):
                self.assertEqual(self.warnings(shader(body)), [], self.errors)
        for name in ("sprite", "video", "text", "fractal", "lighting"):
            self.binary("-Wfp16", "-Werror", EXAMPLES / f"{name}.frag")

    def test_each_has_its_line_and_its_switch(self):
        for kind, advice, body in WARNED:
            with self.subTest(body):
                line = FIRST_LINE + body[:body.index("@")].count("\n")
                self.assertEqual(self.warnings(shader(body)), [("a.frag", line, kind)], self.errors)
                self.assertRegex(self.errors, advice)
                self.assertEqual(self.warnings(shader(body), "-Wno-fp16-" + kind), [])

    def test_switches(self):
        source = shader("highp vec2 at = uv * 1e5;\ngl_FragColor = texture2D(image, at);")
        for options, kinds in (([], {"highp", "range", "coordinate"}), (["-Wno-fp16"], set()),
                               (["-Wno-fp16-range"], {"highp", "coordinate"}),
                               (["-Wno-fp16", "-Wfp16-range"], {"range"})):
            self.assertEqual({found[2] for found in self.warnings(source, *options)}, kinds)
        self.assertEqual(self.warnings(source, "-Wfp16", target="a2xx"), [])
        self.assertEqual(self.binary("a.frag"), self.binary("-Werror", "a.frag"))
        self.binary("-Wfp16", "-Werror", "a.frag", status=1)

        self.gallite("stats", "-t", "mali400", "a.frag")
        self.assertEqual(self.errors, "")
        run = json.loads(self.gallite("stats", "-t", "mali400", "-Wfp16", "--json", "a.frag"))
        self.assertEqual(run["shaders"][0]["diagnostics"].count("warning"), 3)

    def test_the_preamble_has_fp32(self):
        source = shader("gl_FragColor = v * fract(sin(t) * 43758.5453);",
                        HEAD + "uniform highp float t;\n")
        self.assertEqual(self.warnings(source), [])
        self.assertEqual(self.warnings(source, "--no-preamble"),
                         [("a.frag", 4, "highp"), ("a.frag", 6, "range")])

    def test_highp(self):
        lookup = "gl_FragColor = texture2D(image, fine);"
        for declarations, body, lines in (
                ("precision highp float;\n", "gl_FragColor = v;", [4]),
                ("#define P highp\n#if 0\nhighp float a;\n#endif\nvarying P vec4 w;\n",
                 "gl_FragColor = w;", [8]),
                ("#ifdef GL_FRAGMENT_PRECISION_HIGH\nprecision highp float;\n#define P highp\n"
                 "#else\n#define P mediump\n#endif\nvarying P vec4 w;\nvarying highp vec4 x;\n",
                 "gl_FragColor = w * x;", [11]),
                ("varying highp vec2 fine; uniform highp sampler2D unused;\n", lookup, []),
                ("varying highp vec2 fine;\n", lookup + "gl_FragColor.xy += fine;", [4]),
                ("varying highp vec2 fine, w;\n", lookup + "gl_FragColor.xy += w;", [4])):
            with self.subTest(declarations):
                self.assertEqual(self.warnings(shader(body, HEAD + declarations)),
                                 [("a.frag", line, "highp") for line in lines])

    def test_a_varying_that_must_be_copied(self):
        """Twelve whole slots leave no room to lay a coordinate out for the sampler."""
        names = [f"w{i}" for i in range(12)]
        head = f"uniform sampler2D image;\nvarying vec4 {', '.join(names)};\n"
        source = shader(f"gl_FragColor = {' * '.join(names)} * texture2D(image, w0.xy);\n"
                        "gl_FragColor += texture2D(image, w0.zx);", head)
        self.assertEqual(self.warnings(source), [("a.frag", 5, "coordinate")])
        self.assertIn("a varying of its own", self.errors)
        self.assertIn("= reg $", self.text("compile", "-t", "mali400", "a.frag"))

    def test_places_in_other_files_and_languages(self):
        self.write("noise.glsl", "// Noise.\nfloat hash(float x) { return fract(sin(x) * 1e4); }\n")
        source = shader("gl_FragColor = vec4(hash(v.x), hash(v.y), 0, 1);",
                        HEAD + '#include "noise.glsl"\n')
        for saved in (source, "\ufeff" + source.replace("\n", "\r\n").rstrip()):
            self.assertEqual(self.warnings(saved), [("noise.glsl", 2, "range")])

        test = ("[require]\nGLSL ES >= 1.00\n[vertex shader]\nvoid main() { highp vec4 p = "
                "vec4(1); gl_Position = p; }\n[fragment shader]\nprecision highp float;\n"
                "void main() { gl_FragColor = vec4(1); }\n")
        self.assertEqual(self.warnings(test, name="a.shader_test"), [("a.shader_test", 6, "highp")])
        tgsi = ("FRAG\nDCL IN[0], GENERIC[0], PERSPECTIVE\nDCL OUT[0], COLOR\n"
                "IMM[0] FLT32 {1e9, 0, 0, 0}\nADD OUT[0], IN[0], IMM[0]\nEND\n")
        self.assertEqual(self.warnings(tgsi, name="a.tgsi"), [("a.tgsi", 5, "range")])


if __name__ == "__main__":
    unittest.main()
